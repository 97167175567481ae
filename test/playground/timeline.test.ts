import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { load, orThrow, simulate } from '../../src/api/index.js'
import { answerCase } from '../../src/conformance/evaluate-case.js'
import { buildCase } from '../../src/playground/model/case.js'
import { diffStates } from '../../src/playground/model/changes.js'
import { parse } from '../../src/playground/model/draft.js'
import { highlightRun } from '../../src/playground/model/highlights.js'
import { buildOutline } from '../../src/playground/model/outline.js'
import { createReplayResponder, findFailedAttempt, recordAnswers } from '../../src/playground/model/recording.js'
import * as T from '../../src/playground/model/timeline.js'

const drive = T.playToEnd

const started = (workflow, input = {}) => drive(orThrow(T.startTimeline(orThrow(load(workflow)), input)))
const reply = (timeline, answer, index = 0) =>
  drive(orThrow(T.answer(timeline, { [timeline.now.run.pending[index].id]: answer })))

const folder = new URL('../../spec/examples/', import.meta.url)
const read = (name) => parse(name, readFileSync(new URL(name, folder), 'utf8')).value

test.each(readdirSync(folder).filter((name) => /^[^.]+\.(json|yaml)$/.test(name)))(
  '%s plays as it simulates, and saves as a case that passes',
  (name) => {
    const [workflow, input, answers] = [
      name,
      name.replace(/\w+$/, 'input.json'),
      name.replace(/\w+$/, 'answers.json'),
    ].map(read)
    const first = started(workflow, input)
    const played = drive(first, T.createScriptResponder(first.program, new Map(Object.entries(answers))))
    expect(played.now.run.state).toEqual(simulate(first.program, input, answers).run.state)
    const { text, faithful } = buildCase(name, played, workflow)
    expect(faithful).toBe(true)
    expect(answerCase(JSON.parse(text))).toEqual(JSON.parse(text).expect)
  },
)

const cached = {
  stepfold: 1,
  nodes: [
    { id: 'ask', type: 'llm', prompt: 'Hi', cache_ttl: 60, output_key: 'said', next: 'again' },
    { id: 'again', type: 'loop', state_key: 'never', max_steps: 1, next: { continue: 'ask', exit: [], exhausted: [] } },
  ],
}

test('going back keeps what followed, until a different answer replaces it and what it put in the cache', () => {
  const waiting = started(cached)
  const first = reply(waiting, { ok: 'one' })
  expect(first.now.run).toMatchObject({ status: 'done', state: { said: 'one' } })
  const back = T.goTo(first, waiting.cursor)
  expect(back.now.run.pending).toMatchObject([{ kind: 'llm' }])
  expect(drive(T.goTo(first, 0)).moments).toBe(first.moments)
  expect(reply(back, { ok: 'two' }).now.run).toMatchObject({ status: 'done', state: { said: 'two' } })
})

const mapped = {
  stepfold: 1,
  nodes: [
    {
      id: 'each',
      type: 'map',
      over: 'items',
      result: '{{llm_response}}',
      workflow: { nodes: [{ id: 'ask', type: 'llm', prompt: '{{item}}' }] },
    },
  ],
}

test("a case lists answers in the requests' order, whatever order they were given in", () => {
  const half = reply(started(mapped, { items: ['a', 'b'] }), { ok: 'B' }, 1)
  expect(buildCase('half', half, mapped).faithful).toBe(false)
  const saved = JSON.parse(buildCase('whole', reply(half, { ok: 'A' }), mapped).text)
  expect(saved.answers).toEqual({ 'each/ask': [{ ok: 'A' }, { ok: 'B' }] })
  expect(saved.expect.state.map_results).toEqual(['A', 'B'])
})

test('a case holds the whole run, whichever step is looked at', () => {
  const whole = reply(started(mapped, { items: ['a'] }), { ok: 'A' })
  expect(buildCase('a', T.goTo(whole, 1), mapped)).toEqual(buildCase('a', whole, mapped))
})

describe('running again', () => {
  const again = (timeline, workflow, input = timeline.input) =>
    drive(started(workflow, input), createReplayResponder(recordAnswers(timeline)))
  const prompts = ({ now }) => now.run.pending.map(({ payload }) => payload.prompt)
  const reworded = JSON.parse(JSON.stringify(mapped).replace('{{item}}', 'On {{item}}'))
  const half = reply(started(mapped, { items: ['a', 'b'] }), { ok: 'B' }, 1)

  test('an answer goes to its own item, though the prompt has changed', () => {
    const replayed = again(half, reworded)
    expect(prompts(replayed)).toEqual(['On a'])
    expect(reply(replayed, { ok: 'A' }).now.run.state.map_results).toEqual(['A', 'B'])
  })

  test('and though a new step before it has changed every request id', () => {
    const longer = { ...mapped, nodes: [{ id: 'first', type: 'join', next: 'each' }, ...mapped.nodes] }
    expect(prompts(again(half, longer))).toEqual(['a'])
  })

  test('but not to another item at the same index', () =>
    expect(prompts(again(half, mapped, { items: ['a', 'c'] }))).toEqual(['a', 'c']))

  test('the answers after the step that is looked at are given too', () =>
    expect(prompts(again(T.goTo(half, 0), reworded))).toEqual(['On a']))

  test('an approval of one tool call does not go to the other', () => {
    const agent = read('approved-tool-calls.yaml')
    const tool_calls = ['refund', 'find_order'].map((name) => ({ id: name, name, arguments: { order: 'A' } }))
    const approved = reply(reply(started(agent, { input: 'Hi' }), { ok: { tool_calls } }), { ok: true }, 1)
    const { pending } = again(approved, { ...agent, name: 'Edited' }).now.run
    expect(pending).toMatchObject([{ node: 'act/approve' }, { node: 'act/call', payload: { name: 'find_order' } }])
  })

  test('a person is asked again if the question has changed', () => {
    const asking = (prompt) => ({ stepfold: 1, nodes: [{ id: 'ok', type: 'human', prompt }] })
    const approved = reply(started(asking('Refund 5?')), { ok: 'yes' })
    expect([prompts(again(approved, asking('Refund 5?'))), prompts(again(approved, asking('Refund 500?')))]).toEqual([
      [],
      ['Refund 500?'],
    ])
  })
})

test('a retry knows the answer before it, and why that failed', () => {
  const waiting = started({
    stepfold: 1,
    nodes: [{ id: 'n', type: 'llm', prompt: 'Hi', schema: { type: 'integer' }, retry: true }],
  })
  const attemptBefore = (timeline) => findFailedAttempt(timeline, [...timeline.now.open.values()][0])
  expect(attemptBefore(waiting)).toBeUndefined()
  expect(attemptBefore(reply(waiting, { ok: 'many' }))).toMatchObject({
    answer: { ok: 'many' },
    fault: { code: 'OUTPUT_INVALID' },
  })
})

test('the marks tell who is active, who waits and who failed', () => {
  const waiting = started(mapped, { items: ['a'] })
  const marks = (timeline) => Object.fromEntries(highlightRun(buildOutline(waiting.program.graph), timeline).nodes)
  expect(marks(waiting)).toEqual({ each: 'active', 'each/ask': 'waiting' })
  expect(marks(reply(waiting, { fail: 'no' }))).toEqual({ 'each/ask': 'failed' })
  expect(marks(reply(waiting, { ok: 'A' }))).toEqual({ each: 'visited', 'each/ask': 'visited' })
})

test('a field that becomes null has changed', () => {
  expect(diffStates({ a: [1] }, { a: [1], b: null })).toEqual([{ key: 'b', before: undefined, after: null }])
})

test('a case that lacks an answer is not faithful, even if as many requests are open', () => {
  const nodes = [
    { id: 'ask', type: 'llm', next: 'again' },
    { id: 'again', type: 'llm', output_key: 'second' },
  ]
  const twice = { stepfold: 1, nodes: [{ id: 'each', type: 'map', over: 'items', workflow: { nodes } }] }
  expect(buildCase('half', reply(started(twice, { items: ['a', 'b'] }), { ok: 'B' }, 1), twice).faithful).toBe(false)
})
