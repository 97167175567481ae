import fc from 'fast-check'
import { OPERATOR_NAMES } from '../../condition/operators.js'
import { FIELD_TYPES, reducerFits, REDUCERS } from '../../state/field.js'
import type { JsonObject } from '../../value/json.js'
import { expression, printExpression, printTemplate } from './templates.js'
import { field, scalar, value } from './values.js'

/** A rule over the fields of a generated state. */
export const rule: fc.Arbitrary<JsonObject> = fc
  .record(
    {
      state_key: fc.oneof(field, expression.map(printExpression)),
      operator: fc.constantFrom(...OPERATOR_NAMES),
      value: fc.oneof(
        scalar,
        value,
        expression.map((reference) => printTemplate([reference])),
      ),
      strict: fc.boolean(),
    },
    { requiredKeys: ['state_key', 'operator'] },
  )
  .map((members) => ({ ...members }))
  // A generated text may open a reference by chance.
  .filter(
    ({ value = null }) =>
      (typeof value === 'string' && /^\{\{[^]*\}\}$/.test(value)) || !JSON.stringify(value).includes('{{'),
  )

/** A type and a reducer that go together. */
export const typedReducer = fc.constantFrom(
  ...FIELD_TYPES.flatMap((type) =>
    REDUCERS.flatMap((reducer) => (reducerFits(type, reducer) ? [{ type, reducer }] : [])),
  ),
)
