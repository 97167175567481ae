// Evaluates a term on symbolic values. `explore` and `verify` differ only in what they keep of a value: where it came
// from in one run, or a formula for all runs.
import type { Call, Lookup, Term } from '../analysis/facts.js'
import { lookupsIn } from '../analysis/terms.js'
import type { FieldType } from '../state/field.js'
import type { Json } from '../value/json.js'
import type { Segment } from '../value/path.js'

/** One use of the filter `each`. */
export interface Each<V> {
  readonly body: Term
  /** The fields and locals that the body reads. */
  readonly reads: readonly V[]
  readonly resolve: (item: V, index: V) => V
}

/** The operations of a kind of symbolic value. */
export interface Domain<V> {
  readonly constant: (value: Json) => V
  readonly unknown: (type: FieldType) => V
  readonly text: (parts: readonly V[]) => V
  readonly list: (items: readonly V[]) => V
  readonly object: (members: readonly (readonly [string, V])[]) => V
  readonly follow: (value: V, path: readonly Segment[]) => V
  readonly filter: (value: V, call: Call, args: readonly V[]) => V
  readonly each: (list: V, each: Each<V>) => V
}

export interface Names<V> {
  readonly field: (key: string) => V
  /** A name that hides a field, such as `answer`. */
  readonly local: (name: string) => V
}

export const isUsersFilter = ({ filter }: Call): boolean => filter?.parameters === undefined

/** `bound` holds the `item` and `index` of the nearest `each`. */
export function interpretTerm<V>(term: Term, domain: Domain<V>, names: Names<V>, bound?: readonly [V, V]): V {
  const inner = (part: Term): V => interpretTerm(part, domain, names, bound)
  function readRoot(lookup: Lookup): V {
    const key = lookup.path[0]?.key ?? ''
    if (lookup.bound && bound) return key === 'item' ? bound[0] : bound[1]
    return lookup.kind === 'state' ? names.field(key) : names.local(key)
  }
  function applyCall(value: V, call: Call): V {
    const { body } = call
    if (!body) return domain.filter(value, call, call.args.map(inner))
    const resolve = (item: V, index: V): V => interpretTerm(body, domain, names, [item, index])
    return domain.each(value, { body, reads: lookupsIn(body).map(readRoot), resolve })
  }
  switch (term.kind) {
    case 'constant':
      return domain.constant(term.value)
    case 'unknown':
      return domain.unknown(term.type)
    case 'text':
      return domain.text(term.parts.map(inner))
    case 'list':
      return domain.list(term.items.map(inner))
    case 'object':
      return domain.object(term.members.map(([key, member]) => [key, inner(member)]))
    case 'state':
    case 'local':
      return term.filters.reduce(applyCall, domain.follow(readRoot(term), term.path.slice(1)))
  }
}
