import * as C from '../value/codec.js'
import { OPERATOR_NAMES } from './operators.js'

export { holds, type Operator, OPERATOR_NAMES, testsPresence } from './operators.js'

export const Rule = C.shape(
  {},
  { state_key: C.text, operator: C.oneOf('operator', OPERATOR_NAMES), value: C.json, strict: C.flag },
)
export type Rule = C.TypeOf<typeof Rule>
