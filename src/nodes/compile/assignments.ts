import * as E from 'fp-ts/lib/Either.js'
import type { Write } from '../../state/commit.js'
import type { DocumentPath } from '../../value/finding.js'
import type { JsonObject, MaybeJson } from '../../value/json.js'
import type { Evaluate, NodeContext, Reader } from '../define.js'

export interface Assignment {
  readonly key: string
  /** Where the key is written in the node. */
  readonly at: DocumentPath
  readonly read: Reader<MaybeJson>
}

/** The assignments of a `set` setting. */
export const compileAssignments = (set: JsonObject, context: NodeContext, locals?: readonly string[]): Assignment[] =>
  Object.entries(set).map(([key, value]) => ({
    key,
    at: ['set', key],
    read: context.value(value, ['set', key], { locals }),
  }))

/** Declares the assignments, and evaluates them all on one snapshot. */
export function compileWrites(
  assignments: readonly Assignment[],
  context: NodeContext,
  reset = false,
): Evaluate<Write[]> {
  for (const { key, at, read } of assignments) context.writes(key, at, read.term, { reset })
  return (snapshot, locals) => {
    const writes: Write[] = []
    for (const { key, read } of assignments) {
      const found = read(snapshot, locals)
      if (E.isLeft(found)) return found
      const value = found.right ?? null
      writes.push(reset ? { key, value, reset } : { key, value })
    }
    return E.right(writes)
  }
}
