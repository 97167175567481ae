// Every generator and table that a law may range over. The index calls each by the name that it has here.
import fc from 'fast-check'
import { nestedPlan, plan } from '../../src/conformance/generators/plans.js'
import { scraps, template } from '../../src/conformance/generators/templates.js'
import { key, list, nested, number, object, objectOf, scalar, value } from '../../src/conformance/generators/values.js'
import { generateScenarios, loads, buildScenario, setting } from '../../src/conformance/generators/workflows.js'
import { OPERATOR_NAMES } from '../../src/condition/rule.js'
import { FIELD_TYPES, REDUCERS } from '../../src/state/field.js'

export { rule, typedReducer } from '../../src/conformance/generators/rules.js'
export { expression, filterCall, pieces, template } from '../../src/conformance/generators/templates.js'
export { alike, list, object, state, value } from '../../src/conformance/generators/values.js'
export { scenario } from '../../src/conformance/generators/workflows.js'
export { acyclicGraph, graph, loopingWorkflow, skeleton, smallAcyclicGraphs, smallGraphs } from './graphs.js'

export const flag = fc.boolean()
export const integer = fc.integer({ min: -1000, max: 1000 })
export const bound = fc.integer({ min: 1, max: 40 })

/** Numbers by which a law makes its choices, such as which request to answer next. */
export const choices = fc.array(fc.nat(9999), { minLength: 8, maxLength: 8 })

const two = (count) => String(count).padStart(2, '0')
export const ordered = fc.oneof(
  number,
  number.map(String),
  fc
    .tuple(fc.integer({ min: 27, max: 30 }), fc.nat(24), fc.constantFrom('', 'Z', '+01:00', '-0130', '+02'))
    .map(([day, hour, zone]) => `2024-02-${day}T${two(hour)}:30${zone}`),
  value,
)

const VALID = ['{{a}}', '{{ a.0 | trim }}', '{{a | default("x")}}', '{{state.b.-1|slice(1, 2)}}']

/** Any text: valid templates, scraps of syntax, references with a slip, and lone surrogates. */
export const anyText = fc.oneof(
  template,
  scraps,
  fc
    .tuple(fc.constantFrom(...VALID), fc.nat(26), fc.nat(1), scraps)
    .map(([valid, at, lost, more]) => valid.slice(0, at) + more.slice(0, 2) + valid.slice(at + lost)),
  fc.string({ unit: fc.constantFrom('{{', 'a', '}}', '\ud83d', '\ude00', '\0', '\u0301', '٣') }),
)

export const jsonTemplate = nested(fc.oneof(template, fc.constant(7)), 2)

/** Long enough to be over a budget, with sentences and chunks. */
export const prose = fc.string({
  unit: fc.constantFrom('word ', 'a', '😀', '. ', '?', '\n\n---\n\n'),
  maxLength: 60,
  size: 'max',
})

/** Mostly workflows whose children ask, several at a time and often beneath a `retry`. */
export const pausing = generateScenarios(fc.oneof(plan, { weight: 4, arbitrary: nestedPlan })).filter(loads)

/** A plan with its input, for the laws that build one workflow twice. */
export const design = fc
  .tuple(fc.oneof(plan, nestedPlan), setting)
  .filter(([root, given]) => loads(buildScenario(root, given)))

const large = fc.constantFrom(Array(70).fill(1), { a: 'x'.repeat(130) })
const written = (values) => fc.oneof({ weight: 8, arbitrary: values }, { weight: 1, arbitrary: scalar })
const writeTo = (name, values) =>
  fc.record({
    key: fc.constant(name),
    value: written(values),
    reset: fc.constantFrom(false, false, false, false, false, true),
  })
const write = fc.oneof(
  writeTo('list', fc.oneof(list, value, large)),
  writeTo('bag', fc.oneof(object, objectOf(key, large))),
  writeTo('sum', number),
  writeTo('plain', value),
  writeTo('__proto__', value),
  // The field's own present value, as `{{list}}` gives it: the very object that the store may be growing.
  fc.record({ key: fc.constantFrom('list', 'bag', 'plain'), from: fc.constantFrom('list', 'bag'), wrapped: flag }),
)

/** Steps of writes by one or two nodes, a snapshot being taken after some. */
export const history = fc.array(
  fc.record({
    writers: fc.array(fc.array(write, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 2 }),
    shown: fc.constantFrom(false, false, true),
  }),
  { maxLength: 12, size: 'max' },
)

/** `undefined` is missing, or an unset field. */
export const boundaries = [
  ...[undefined, null, false, true],
  ...[0, 1, -1, 7, 0.5, 2 ** 53, 1e21, Number.MAX_VALUE, -Number.MAX_VALUE, Number.MIN_VALUE],
  ...['', ' ', '0', '1', '7', '07', '7.0', '-1', '1e21', '1e+21', 'true', 'false', 'null', 'a', '😀', '[]'],
  ...[
    '2024-02-29',
    '2023-02-29',
    '2024-02-29T01:00+01:00',
    '2024-02-29 00:00:00.001',
    '2024-02-29T24:00',
    '0001-01-01',
  ],
  ...[
    [],
    [null],
    [7],
    ['7'],
    [[]],
    [1, 2],
    {},
    { a: 1 },
    { a: '1' },
    { a: null },
    { 0: 7 },
    JSON.parse('{"__proto__":1}'),
  ],
]
export const operators = [...OPERATOR_NAMES]
export const reducers = [...REDUCERS]
export const types = [...FIELD_TYPES]
export const flags = [false, true]
