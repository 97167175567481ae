// Telling the dialects apart.
import * as E from 'fp-ts/lib/Either.js'
import type { Dialect } from '../dialects/dialect.js'
import { native } from '../dialects/native/index.js'
import { neuron, neuronFlat } from '../dialects/neuron/index.js'
import { superstep } from '../dialects/superstep/index.js'
import { fail, type Fault } from '../value/fault.js'
import { describe, isObject, type Json, getOwn, quote, quoteAll } from '../value/json.js'
import { suggest } from '../value/suggest.js'

const DIALECTS = { native, superstep, neuron, 'neuron-flat': neuronFlat } satisfies Record<string, Dialect>

export type DialectName = keyof typeof DIALECTS

export const DIALECT_NAMES = Object.keys(DIALECTS).sort() as readonly DialectName[]

export function dialectNamed(name: unknown): E.Either<Fault, Dialect> {
  const dialect = typeof name === 'string' ? getOwn<Dialect>(DIALECTS, name) : undefined
  if (dialect) return E.right(dialect)
  const written = typeof name === 'string' ? name : describe(name)
  return fail('WORKFLOW_INVALID', `Unknown dialect ${quote(written)}.${suggest(written, DIALECT_NAMES)}`)
}

/** The name of the dialect whose shape a document has. */
export function recognise(document: Json): E.Either<Fault, string> {
  const known = Object.entries<Dialect>(DIALECTS)
  const [name] = known.find(([, dialect]) => isObject(document) && dialect.recognises(document)) ?? []
  if (name !== undefined) return E.right(name)
  const keys = isObject(document) ? Object.keys(document).slice(0, 8) : []
  const found = keys.length > 0 ? `an object with ${quoteAll(keys)}` : describe(document)
  const advice = typeof document === 'string' ? ' Parse the text first.' : ''
  const outlines = known.flatMap(([, { outline }]) => outline ?? [])
  return fail('WORKFLOW_INVALID', `This is no workflow: found ${found}.${advice} Expected ${outlines.join('; or ')}.`)
}
