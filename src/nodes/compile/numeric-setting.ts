// Numbers of seconds or hits, which may be given as a reference.
import * as E from 'fp-ts/lib/Either.js'
import * as C from '../../value/codec.js'
import { fail } from '../../value/fault.js'
import type { DocumentPath } from '../../value/finding.js'
import { describe, quote } from '../../value/json.js'
import { always, andThen, type Evaluate, type NodeContext } from '../define.js'

const Reference = C.leaf<string>(
  'a reference such as "{{state.n}}"',
  { type: 'string', pattern: '\\{\\{' },
  (value) => typeof value === 'string' && value.includes('{{'),
)

export const Seconds = C.number(0)
export const Hits = C.integer(1)

export const orReference = (amount: C.Codec<number>): C.Codec<number | string> => C.either(amount, Reference)

export function readAmount(
  context: NodeContext,
  kind: C.Codec<number>,
  source: number | string,
  at: DocumentPath,
): Evaluate<number> {
  if (typeof source === 'number') return always(source)
  return andThen(context.value(source, at), (value) =>
    kind.is(value)
      ? E.right(value)
      : fail('TYPE_MISMATCH', `${quote(at.join('.'))} must be ${kind.name}; found ${describe(value)}.`),
  )
}
