import { expect, test } from 'vitest'
import { condition, each, flow, human, llm, single, warnings } from './workflows.js'

const STATE = 'v it l:list log:list:append'
const PARTS = { c: condition('v'), f: each('l', 'it'), h: human('log') }

/** Any id that is one other letter is a model. */
function drawn(edges) {
  const letters = [...new Set(edges.match(/(?<![-\w])[a-z]\b/g))]
  return flow(STATE, edges, Object.fromEntries(letters.map((id) => [id, PARTS[id] ?? llm('log')])))
}

test.each([
  'start>a>join>z>end start>b>d>join',
  'start>a>z>end start>b>z',
  'start>a>end start>b>d>end',
  'start>c-yes>a>z>end c-no>b>d>z',
  'start>a>h>c-approved>end c-default>a',
  'start>h>join>end start>a>join',
  'start>h>a>join>end h>b>d>join',
  'start>f-each>a>b>join>f-done>end a>d>e>join',
  'start>a>b>join>c-again>a a>d>e>join c-default>end',
])('no warning on %s', (edges) => expect(warnings(drawn(edges))).toEqual([]))

test.each([
  ['start>c-yes>a>join>end c-no>b>join', 'join', 'can never run'],
  ['start>a>join>end start>b>h>join', 'join', 'forget that "a"'],
  ['start>a>z>end start>b>d>z', 'z', 'can run twice'],
  ['start>f-each>a>f-done>end a>b>f', 'f', 'can run twice'],
  ['start>a>b>join>c-again>a a>d>join c-stop>end start>p>q>h>end', 'join', 'beside a Human'],
])('a warning on %s', (edges, node, words) =>
  expect(warnings(drawn(edges))).toMatchObject([
    { code: 'JOIN_INVALID', node, message: expect.stringContaining(words) },
  ]),
)

test('one long arm is enough to hit the step limit, unless it pauses', () => {
  const arm = (last) => {
    const ids = Array.from({ length: 22 }, (_, index) => `n${index}`)
    const nodes = { c: condition('v'), ...Object.fromEntries(ids.map((id) => [id, llm('log')])), n21: last }
    return warnings(flow(STATE, `start>c-short>end c-long>${ids.join('>')}>end`, nodes))
  }
  expect(arm(llm('log'))).toMatchObject([{ code: 'MAX_STEPS', node: 'end' }])
  expect(arm(human('log'))).toEqual([])
})

test.each([
  ['Hi {{v}}', '{{v}}'],
  ['{{ state.v | upper() }}', '{{ state.v | upper() }}'],
  ['a {{state.a-b}}', '{{state.a-b}}'],
  ['{{state.l[0]}}', '{{state.l[0]}}'],
  ['{{state.v} b', '{{state.v}'],
  ['{{state.l | join("\\n") }}', 'join("\\n")'],
  ['{{"a": {{state.v}}}} {{other}} {{state.l | join("\n")}}', undefined],
])('in the template %s', (prompt, marked) =>
  expect(warnings(single(STATE, llm('log', prompt))).map(({ span }) => prompt.slice(span.start, span.end))).toEqual(
    marked ? [marked] : [],
  ),
)

test.each([
  ['c-C++>end c-C#>end', {}, ['EDGE_INVALID']],
  ['c-approve>end c-not_approve>end', {}, []],
  ['c-a>end', { field: 'ghost' }, ['FIELD_UNKNOWN']],
  ['c-a>end', { default: 'b' }, ['CHOICE_UNWIRED']],
  ['c-a>end', { input_fields: ['it'] }, ['FIELD_UNKNOWN']],
])('on the Condition %s %j', (edges, more, expected) =>
  expect(warnings(flow(STATE, `start>c ${edges}`, { c: condition('v', more) })).map(({ code }) => code)).toEqual(
    expected,
  ),
)

test("on a model's text that is added to a sum", () =>
  expect(warnings(single('n:integer:add', llm('n')))).toMatchObject([{ code: 'TYPE_MISMATCH', node: 'a' }]))

test('on a write in a workflow that declares no fields', () =>
  expect(warnings(single('', llm('out')))).toMatchObject([{ code: 'FIELD_UNKNOWN', node: 'a' }]))

test('none on a field that is written before a fan-out and again after its Join, in a loop', () => {
  const nodes = { top: llm('v'), a: llm('log'), b: llm('log'), d: llm('log'), last: llm('v'), c: condition('v') }
  expect(warnings(flow(STATE, 'start>top>a>join>last>c-again>top top>b>d>join c-stop>end', nodes))).toEqual([])
})
