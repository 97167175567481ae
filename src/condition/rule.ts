import * as C from '../value/codec.js'
import { OPERATOR_NAMES } from './operators.js'

export { holds, type Operator, OPERATOR_NAMES, testsPresence } from './operators.js'

export const Rule = C.shape(
  {},
  {
    state_key: C.help(C.text, 'The path that is tested, filters allowed. Default: input.'),
    operator: C.help(C.oneOf('operator', OPERATOR_NAMES), 'The test. Default: not_empty.'),
    value: C.help(C.json, 'What the path is compared with. It may hold references.'),
    strict: C.help(C.flag, 'Whether 7 differs from "7", and true from "true".'),
  },
)
export type Rule = C.TypeOf<typeof Rule>
