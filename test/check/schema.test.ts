import { readdirSync, readFileSync } from 'node:fs'
import { Validator } from '@cfworker/json-schema'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { check, defineNode, done, settings } from '../../src/api/index.js'
import { workflowSchema } from '../../src/api/schema.js'
import { doc } from '../workflows.js'

const spec = new URL('../../spec/', import.meta.url)
const read = (folder, ending) =>
  readdirSync(new URL(folder, spec))
    .filter((name) => name.endsWith(ending))
    .map((name) => readFileSync(new URL(folder + name, spec), 'utf8'))

function acceptor(schema) {
  const validator = new Validator(structuredClone(schema), '7')
  return (document) => validator.validate(document).valid
}
const accepts = acceptor(workflowSchema())
const isValid = (document, options?) => check(document, options).every(({ severity }) => severity !== 'error')
const examples = read('examples/', '.yaml').map((text) => parse(text))

test('the published schema is current: `npx vitest run test/check/schema -u` rewrites it', async () => {
  await expect(`${JSON.stringify(workflowSchema(), null, 2)}\n`).toMatchFileSnapshot(
    '../../spec/schema/workflow.schema.json',
  )
})

test('it accepts every valid document of the suite, and the examples', () => {
  const cases = read('cases/native/', '.jsonl').flatMap((text) =>
    text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  )
  const valid = cases.filter(({ workflow, workflows }) => workflow && isValid(workflow, { workflows }))
  expect(valid.length).toBeGreaterThan(300)
  expect(valid.filter(({ workflow }) => !accepts(workflow)).map(({ id }) => id)).toEqual([])
  expect(examples.filter((example) => !accepts(example))).toEqual([])
})

function* misspellings(value) {
  if (typeof value !== 'object' || value === null) return
  for (const [key, inner] of Object.entries(value)) {
    const { [key]: moved, ...rest } = value
    if (!Array.isArray(value)) yield [`${key}x`, { ...rest, [`${key}x`]: moved }]
    for (const [name, changed] of misspellings(inner))
      yield [name, Array.isArray(value) ? value.with(Number(key), changed) : { ...value, [key]: changed }]
  }
}

test('it rejects each misspelling of a key of an example that `check` calls unknown', () => {
  const misspelt = [...new Map(examples.flatMap((example) => [...misspellings(example)]))].filter(([key, document]) =>
    check(document).some(({ message }) => message.startsWith(`Unknown key "${key}"`)),
  )
  expect(misspelt.length).toBeGreaterThan(25)
  expect(misspelt.filter(([, document]) => accepts(document)).map(([key]) => key)).toEqual([])
})

test.each([
  ['no version', { nodes: [{ id: 'a', type: 'join' }] }],
  ['a node type', doc([{ id: 'a', type: 'lmm' }])],
  ['an operator', doc([{ id: 'a', type: 'condition', operator: 'equal', next: { true: [], false: [] } }])],
  ['a label', doc([{ id: 'a', type: 'loop', next: { continue: [], exit: [], exausted: [] } }])],
  ['an unwired label', doc([{ id: 'a', type: 'condition', next: { true: [] } }])],
  ['a reducer', doc([{ id: 'a', type: 'join' }], { state: { x: { reducer: 'apend' } } })],
  ['a setting of another type', doc([{ id: 'a', type: 'join', retry: true }])],
  [
    'a setting of a child',
    doc([{ id: 'a', type: 'call', workflow: { nodes: [{ id: 'b', type: 'llm', promt: '' }] } }]),
  ],
])('it rejects a wrong document, as `check` does: %s', (_, document) => {
  expect([accepts(document), isValid(document)]).toEqual([false, false])
})

test("it can take in node types of the user's own", () => {
  const beep = defineNode({
    settings: settings.shape({ pitch: settings.integer(1) }, {}),
    compile: () => ({ run: () => done() }),
  })
  const withBeep = acceptor(workflowSchema({ nodes: { beep } }))
  expect([440, 'high'].map((pitch) => withBeep(doc([{ id: 'a', type: 'beep', pitch }])))).toEqual([true, false])
})
