// The answers worth giving to a request, before any rule has asked for a particular value.
import { typeWritten } from '../../check/rules/type-errors.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { CoreNode } from '../../machine/model/graph.js'
import { fieldOf, type Schema } from '../../state/field.js'
import { isList, type Json } from '../../value/json.js'
import { listSamples } from '../../symbolic/samples.js'
import { type Shape, shapeOf, shapeOfField, toSchemaType } from '../../symbolic/shape.js'

const HITS = {
  type: 'array',
  items: { required: ['id', 'text', 'score'], properties: { score: { type: 'number' } } },
}

/** What an `ok` for this request should look like. */
export function expectedShape({ facts }: CoreNode, { kind, payload }: Request, schema: Schema): Shape {
  if (facts.schema !== undefined) return shapeOf(facts.schema)
  if (kind === 'retrieve') return shapeOf(HITS)
  if (facts.answer?.kind === 'object' && isList(payload['tools'])) {
    const calls = { type: 'array', items: { required: ['id', 'name'] } }
    const properties = { text: payload['schema'] ?? {}, tool_calls: calls }
    return shapeOf({ required: ['text', 'tool_calls'], properties })
  }
  const whole = facts.writes.find(({ term }) => term.kind === 'local' && term.path.length + term.filters.length === 1)
  const field = whole && fieldOf(schema, whole.key)
  if (field?.schema !== undefined && field.reducer === 'replace') return shapeOfField(field)
  const known = facts.answer?.kind === 'unknown' ? facts.answer.type : 'any'
  const type = known === 'any' && field ? typeWritten(field) : known
  return shapeOf(type === 'any' ? undefined : { type: toSchemaType(type) })
}

const OF_EACH_TYPE: readonly Json[] = ['none of these', 1, true, {}, [], null]

export const fittingAnswers = (request: Request, shape: Shape): Answer[] =>
  listSamples(shape, `from ${request.node}`).map((ok) => ({ ok }))

/** One for each label, then some that may not fit. */
export const otherAnswers = (node: CoreNode): Answer[] => [...node.labels.keys(), ...OF_EACH_TYPE].map((ok) => ({ ok }))

export const FAILURE = { fail: 'It failed.' }
export const TIMEOUT = { fail: 'It took too long.', code: 'TIMEOUT' }
