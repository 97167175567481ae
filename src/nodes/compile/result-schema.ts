import * as E from 'fp-ts/lib/Either.js'
import { fail } from '../../value/fault.js'
import type { Json } from '../../value/json.js'
import type { NodeContext } from '../define.js'
import { compileSchema } from './answer-schema.js'
import type { Asking } from './request-node.js'

/** Takes an answer as it is, if it fits the node's `schema` (ASK-13). */
export function takeFitting(schema: Json | undefined, context: NodeContext): Asking['take'] {
  const validate = compileSchema(schema, context)
  return (answer) => {
    const why = validate(answer)
    return why === undefined
      ? E.right({ answer })
      : fail('OUTPUT_INVALID', `The result does not fit the schema: ${why}`)
  }
}
