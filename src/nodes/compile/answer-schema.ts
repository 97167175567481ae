// Structured output: checking an answer against a node's JSON Schema.
import * as E from 'fp-ts/lib/Either.js'
import { compileJsonSchema, type SchemaValidator } from '../../json-schema/compile.js'
import * as C from '../../value/codec.js'
import type { Json } from '../../value/json.js'
import type { NodeContext } from '../define.js'

export type { SchemaValidator }

export const JsonSchema = C.either(C.object, C.flag)

export function compileSchema(source: Json | undefined, context: NodeContext): SchemaValidator {
  if (source === undefined) return () => undefined
  context.expects({ schema: source })
  const compiled = compileJsonSchema(source, (name) => context.predicate(name, ['schema', 'x-refinement']))
  if (E.isRight(compiled)) return compiled.right
  context.report('NODE_INVALID', `This is not a usable JSON Schema: ${compiled.left}`, ['schema'])
  return () => compiled.left
}
