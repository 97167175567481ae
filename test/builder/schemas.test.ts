import { toStandardJsonSchema } from '@valibot/to-json-schema'
import { type } from 'arktype'
import * as v from 'valibot'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { check, isLeft, load, orThrow, resume, simulate, start, workflow } from '../../src/api/index.js'
import { memoryStore, resumeRun, startRun } from '../../src/host/index.js'

const isEven = (n) => n % 2 === 0
const loaded = (flow) => ((built) => orThrow(load(JSON.parse(JSON.stringify(built.document)), built)))(flow.build())
const takes = (schema, value) => !isLeft(start(loaded(workflow({ a: schema }).stop('end')), { a: value }))

describe.each([
  ['zod', z.object({ n: z.number() }), z.object({ n: z.number().refine(isEven) })],
  ['Valibot', ...[v.number(), v.pipe(v.number(), v.check(isEven))].map((n) => toStandardJsonSchema(v.object({ n })))],
  ['ArkType', type({ n: 'number' }), type({ n: type('number').narrow(isEven) })],
])('%s', (_, plain, refined) => {
  const jsonSchema = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] }

  test('a plain schema becomes JSON Schema, and the document needs nothing beside it', () => {
    const { document } = workflow({ a: plain })
      .llm('m', { schema: plain, tools: [{ name: 'f', parameters: plain }], set: {} })
      .build()
    expect(document.state).toEqual({ a: { type: 'object', schema: jsonSchema } })
    expect(document.nodes[0]).toMatchObject({ schema: jsonSchema, tools: [{ parameters: jsonSchema }] })
    expect(check(document)).toEqual([])
  })

  test("a field's refinement holds for an input and a write", () => {
    expect([2, 3].map((n) => takes(refined, { n }))).toEqual([true, false])
    const program = loaded(workflow({ a: refined }).set_state('s', { set: { a: { n: 3 } } }))
    expect(simulate(program).fault.code).toBe('TYPE_MISMATCH')
  })

  test.each(['llm', 'tool'])('the refinement of an answer to %s holds, and retry sees it', (kind) => {
    const settings = { ...(kind === 'tool' && { name: 'f' }), schema: refined, retry: true, output_key: 'reply' }
    const program = loaded(workflow({})[kind]('m', settings))
    expect(simulate(program, {}, { m: [{ ok: { n: 3 } }, { ok: { n: 4 } }] }).state.reply).toEqual({ n: 4 })
  })

  test("a person's answer that breaks a refinement is refused, also in a child", () => {
    const child = workflow({ a: refined }).human('h', { schema: refined, output_key: 'a' }).build()
    const program = loaded(workflow({}).call('c', { workflow: child, output_key: 'reply' }))
    const run = orThrow(start(program))
    const answer = (n) => resume(program, run, { [run.pending[0].id]: { ok: { n } } })
    expect([answer(3).left.code, answer(4).right.status]).toEqual(['ANSWER_INVALID', 'done'])
  })

  test('a document that has lost a refinement is refused', () => {
    for (const flow of [workflow({ a: refined }).stop('s'), workflow({}).human('h', { schema: refined, set: {} })])
      expect(isLeft(load(flow.build().document))).toBe(true)
  })

  test('a refinement that a handler could not check is refused', () => {
    expect(() =>
      workflow({})
        .llm('m', { tools: [{ name: 'f', parameters: refined }] })
        .build(),
    ).toThrow('nodes.m.tools.0.parameters')
  })
})

test('a stored run is refused without its refinements, and goes on with them', async () => {
  const flow = workflow({ a: z.number().refine(isEven) })
    .human('h', { schema: z.number().refine(isEven), output_key: 'reply' })
    .build()
  const store = memoryStore()
  const { run } = await startRun(flow, { a: 2 }, { store })
  const answers = (ok) => ({ [run.pending[0].id]: { ok } })
  await expect(resumeRun(store, { answers: answers(3) })).rejects.toThrow('schema')
  await expect(resumeRun(store, { ...flow, answers: answers(3) })).rejects.toMatchObject({ code: 'ANSWER_INVALID' })
  expect((await resumeRun(store, { ...flow, answers: answers(4) })).run.status).toBe('done')
  expect((await resumeRun(store, flow)).run.state).toEqual({ a: 2, reply: 4 })
})

test.each([
  [z.email(), 'a@example.com', 'a@'],
  [z.url({ protocol: /^https$/ }), 'https://example.com', 'http://example.com'],
  [z.string().trim(), 'a', ' a'],
  [z.string().superRefine((text, context) => void (text === 'no' && context.addIssue('No.'))), 'yes', 'no'],
  [z.object({ a: z.number(), b: z.number() }).refine(({ a, b }) => a < b), { a: 1, b: 2, more: 3 }, { a: 2, b: 1 }],
  [z.object({ a: z.number().default(1) }), { a: 1 }, {}],
  [z.array(z.number().catch(0)), [1], ['a']],
  [z.string().nullable(), null, 1],
  [toStandardJsonSchema(v.pipe(v.string(), v.trim())), 'a', ' a'],
  [toStandardJsonSchema(v.pipe(v.string(), v.toLowerCase())), 'a', 'A'],
  [toStandardJsonSchema(v.object({ a: v.optional(v.number(), 1) })), { a: 1 }, {}],
  [type('string.trim'), 'a', ' a'],
  [
    type({
      a: type('string')
        .pipe((text) => text.toLowerCase())
        .to('string'),
    }),
    { a: 'a' },
    { a: 'A' },
  ],
  [type(/^a$/i), 'A', 'b'],
  [z.string().regex(/^a$/i), 'A', 'b'],
  [z.number().multipleOf(0.1), 0.3, 0.35],
])('nothing of a schema is dropped (%#)', (schema, good, bad) => {
  expect([takes(schema, good), takes(schema, bad)]).toEqual([true, false])
})

test('an asynchronous refinement lets nothing through', () => {
  expect(
    takes(
      z.string().refine(async () => true),
      'a',
    ),
  ).toBe(false)
})

test.each([
  [z.string().transform(Number), 'Transforms'],
  [z.object({ at: z.date() }), 'Date'],
  [type('Date'), 'date'],
  [type('string.numeric.parse'), 'transform'],
  [toStandardJsonSchema(v.object({ at: v.date() })), 'date'],
  [v.string(), 'toStandardJsonSchema'],
  [{ '~standard': { version: 1, vendor: 'other', validate: (value) => ({ value }) } }, 'other'],
])('a schema that cannot be kept is refused by name (%#)', (schema, said) => {
  expect(() => workflow({ a: schema }).stop('s').build()).toThrow(new RegExp(`^state.a.schema: .*${said}`))
})

test('a field takes its default from its schema, beside a reducer or private', () => {
  const fields = {
    n: z.int().default(3),
    tags: { schema: z.array(z.string()).default([]), reducer: 'append', private: true },
  }
  const program = loaded(workflow(fields).set_state('s', { set: { tags: 'a' } }))
  expect(simulate(program).state).toEqual({ n: 3, tags: ['a'] })
  expect(start(program, { tags: [] }).left.code).toBe('FIELD_UNKNOWN')
})
