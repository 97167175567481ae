// The edges of a native document.
import { cyclicGroups } from '../../graph/strong-components.js'
import { at as entry } from '../../graph/adjacency.js'
import type { Flow } from '../../graph/control-flow.js'
import type { Wiring } from '../../graph/wiring.js'
import { Targets } from '../../nodes/wrappers/effect.js'
import type { DocumentPath } from '../../value/finding.js'
import { describe, type MaybeJson, isObject, quote, quoteAll } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import type { ParsedNode } from './parse-nodes.js'
import type { Report } from './report.js'

/** The nodes that an id or a list of ids names. Those that do not exist are reported and left out. */
export function readTargets(written: MaybeJson, at: DocumentPath, ids: ReadonlySet<string>, report: Report): string[] {
  if (written === undefined) return []
  if (!Targets.is(written)) {
    report('EDGE_INVALID', `Expected a node id or a list of ids, found ${describe(written)}.`, at)
    return []
  }
  const known = [written].flat().filter((id, index) => {
    if (!ids.has(id))
      report(
        'EDGE_INVALID',
        `There is no node ${quote(id)}.${suggest(id, ids)}`,
        typeof written === 'string' ? at : [...at, index],
      )
    return ids.has(id)
  })
  return [...new Set(known)]
}

function checkLabels({ id, at, written, definition, labels: needed = [] }: ParsedNode, report: Report): void {
  const { next = {} } = written
  const allowed = new Set([...needed, ...(definition?.optionalLabels ?? [])])
  if (!isObject(next)) {
    report('EDGE_INVALID', `${quote(id)} chooses a label, so its "next" must be an object with ${quoteAll(allowed)}.`, [
      ...at,
      'next',
    ])
    return
  }
  for (const label of Object.keys(next))
    if (!allowed.has(label))
      report('EDGE_INVALID', `${quote(id)} has no label ${quote(label)}.${suggest(label, allowed)}`, [
        ...at,
        'next',
        label,
      ])
  for (const label of new Set(needed))
    if (!Object.hasOwn(next, label))
      report(
        'CHOICE_UNWIRED',
        `The label ${quote(label)} of ${quote(id)} has no edge. Add it to "next"; [] ends the branch.`,
        [...at, 'next'],
      )
}

export function readWiring(draft: ParsedNode, ids: ReadonlySet<string>, report: Report): Wiring {
  const { id, at, written, definition } = draft
  const { next, on_error } = written
  const targets = (value: MaybeJson, ...inNode: string[]): string[] =>
    readTargets(value, [...at, ...inNode], ids, report)
  if (draft.labels) checkLabels(draft, report)
  // Of a node whose type is unknown, any edges are taken as they are written.
  const labelled = definition ? definition.labels !== undefined : isObject(next)
  const wiring: Wiring = {
    id,
    next: labelled && isObject(next) ? [] : targets(next, 'next'),
    labels: new Map(
      labelled && isObject(next)
        ? Object.entries(next).map(([label, value]) => [label, targets(value, 'next', label)])
        : [],
    ),
    onError: Targets.is(on_error) ? targets(on_error, 'on_error') : [],
    repeats: definition?.repeats,
  }
  if (definition?.ends && wiring.next.length > 0)
    report('EDGE_INVALID', `${quote(id)} ends its branch, so it takes no "next".`, [...at, 'next'])
  return wiring
}

/** Where a node can lead without waiting for a person. A cached answer is not waited for, nor is an error, unless it is a timeout. */
function findUnattended(
  { type, written }: ParsedNode,
  onward: readonly number[],
  { numberOf }: Flow,
): readonly number[] {
  const { cache_ttl, timeout, on_error } = written
  if (type !== 'human' || cache_ttl) return onward
  const caught = timeout === undefined && Targets.is(on_error) ? [on_error].flat().map(numberOf) : []
  return onward.filter((target) => caught.includes(target))
}

/** Each cycle must pass a loop's `continue`, or wait for a person (FIND-8). */
export function checkCycles(flow: Flow, drafts: readonly ParsedNode[], report: Report): void {
  const unattended = flow.onward.map((targets, node) => {
    const draft = drafts[node]
    return draft ? findUnattended(draft, targets, flow) : targets
  })
  for (const group of cyclicGroups(unattended)) {
    const { id, at } = entry(drafts, entry(group, 0))
    const names = quoteAll(group.slice(0, 8).map((node) => entry(flow.ids, node))) + (group.length > 8 ? ', …' : '')
    const advice = 'Lead it through the "continue" of a loop node, or set limits.max_steps.'
    report('UNGUARDED_CYCLE', `Nothing bounds the cycle through ${names}. ${advice}`, at, { node: id })
  }
}
