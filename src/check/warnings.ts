// The rules that never refuse a document.
import type { Finding } from '../value/finding.js'
import type { AnalysedGraph } from './analyse.js'
import { createShapeFinder } from './dataflow/abstract-values.js'
import { findCycleEscapes } from './rules/cycle-escapes.js'
import { findMaybeUnsetReads } from './rules/maybe-unset-reads.js'
import { findNeverSet } from './rules/never-set.js'
import { findSuspectSchemas } from './rules/suspect-schemas.js'
import { findSuspectWrites } from './rules/suspect-writes.js'
import { findTypeMismatches, findUnsatisfiableRules } from './rules/type-errors.js'
import { findUnreachable } from './rules/unreachable.js'

export function findWarnings({ indexed, given, unsetReads, isNative }: AnalysedGraph): Finding[][] {
  const shapes = createShapeFinder(indexed, given)
  const inAnyDialect = [
    ...unsetReads.map(findMaybeUnsetReads),
    findUnreachable(indexed),
    findCycleEscapes(indexed),
    findTypeMismatches(indexed, shapes),
  ]
  if (!isNative) return inAnyDialect
  // These rest on the native meaning of paths, operators and reducers.
  const unsatisfiable = findUnsatisfiableRules(indexed, shapes)
  return [
    ...inAnyDialect,
    [...unsatisfiable.values()],
    findNeverSet(indexed, shapes, given, [...unsatisfiable.keys()]),
    findSuspectWrites(indexed, given),
    findSuspectSchemas(indexed),
  ]
}
