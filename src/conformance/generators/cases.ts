// Questions for the fuzzer: cases without an id or an expectation.
import fc from 'fast-check'
import { OPERATOR_NAMES } from '../../condition/rule.js'
import { fits, REDUCED_TYPE } from '../../state/field.js'
import type { JsonObject } from '../../value/json.js'
import { seldom } from './weighted.js'
import { rule, typedReducer } from './rules.js'
import { runInputs, sessionInputs } from './runs.js'
import { application, printTemplate, scraps, template } from './templates.js'
import { alike, list, nested, number, object, state, value } from './values.js'

const budgets = seldom<JsonObject>(4, {}, { budgets: { state: 1 } }, { budgets: { state: 5 } })
const operand = fc.oneof(fc.constant(null), number, list, object, value)

/** Independent sides are seldom equal, or even comparable. */
const closeCall = fc
  .tuple(fc.constantFrom(...OPERATOR_NAMES), fc.boolean(), alike)
  .map(([operator, strict, [a = null, b = null]]) => ({
    rule: { state_key: 'a', operator, value: '{{b}}', strict },
    state: { a, b },
  }))

/** Independent paths seldom find a value that the filter serves. */
const filtered = fc.tuple(application, state).map(([[a, call], fields]) => ({
  template: printTemplate([{ path: ['a'], filters: [call], prefixed: false, blank: '' }]),
  state: { ...fields, a },
}))

/** The inputs of each op that is fuzzed. */
export const INPUTS: Readonly<Record<string, fc.Arbitrary<JsonObject>>> = {
  render: fc
    .tuple(fc.oneof(template, template, scraps), state, budgets)
    .map(([template, state, more]) => ({ template, state, ...more })),
  resolve: fc.oneof(filtered, fc.record({ template: nested(template, 1), state })),
  condition: fc.oneof(closeCall, fc.record({ rule, state })),
  // A present value that the field could never have held is left out.
  reduce: fc.tuple(typedReducer, operand, operand).map(([field, current, write]) => ({
    ...field,
    ...(fits(field.type, current) && fits(REDUCED_TYPE[field.reducer], current) && { current }),
    write,
  })),
  run: runInputs.map((inputs) => inputs as unknown as JsonObject),
  session: sessionInputs.map((inputs) => inputs as unknown as JsonObject),
}

/** A run is three times as likely as each other op. */
export const generateQuestions = (ops: readonly string[]): fc.Arbitrary<JsonObject> =>
  fc.oneof(
    ...Object.entries(INPUTS)
      .filter(([op]) => ops.includes(op))
      .map(([op, inputs]) => ({
        weight: op === 'run' ? 3 : 1,
        arbitrary: inputs.map((given) => ({ op, dialect: 'native', ...given })),
      })),
  )
