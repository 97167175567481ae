// What the runs so far have reached, and the runs that are worth keeping for it.
import type { OpenGoals } from './worklist.js'
import { BROKEN, isInvariantName } from '../trace/invariant-nodes.js'
import { isLabelled, labelled } from '../trace/outcome-key.js'
import { edgeMark, faultMark, type Goal, nodeMark, type Goals } from './goals.js'
import { type TraceEntry, standsAt, type TracedRun } from '../trace/traced-run.js'

export interface Kept {
  readonly traced: TracedRun
  /** The nodes, edges and faults that it met. */
  readonly marks: ReadonlySet<string>
}

export interface Coverage extends OpenGoals {
  /** Whether the run met anything new. */
  readonly add: (traced: TracedRun) => boolean
  readonly kept: readonly Kept[]
  /** A label of the call's node that no run has taken. */
  readonly findOpenLabel: (call: TraceEntry) => string | undefined
  /** The nodes and edges that no run has reached. */
  readonly missing: () => Goal[]
}

/** Only listed nodes count, or a workflow that calls itself would have something new at every depth. */
function listMarks({ calls, visits, end, cut }: TracedRun, isListed: (name: string) => boolean): Set<string> {
  const marks = new Set(
    visits.flatMap((visit) => (visit.node !== null && isListed(visit.node) ? [edgeMark(visit)] : [])),
  )
  for (const { name, outcome, reply } of calls) {
    if (!isListed(name)) continue
    if (!isInvariantName(name)) marks.add(nodeMark(name))
    else if (outcome === labelled(BROKEN)) marks.add(edgeMark({ node: name, label: BROKEN }))
    if (reply && !isLabelled(outcome)) marks.add(faultMark(name, `answer ${outcome}`))
  }
  // Which node a run is at when its steps run out says little.
  const { code, node = '' } = end.fault ?? {}
  if (code !== undefined && !cut) marks.add(faultMark(code !== 'MAX_STEPS' && isListed(node) ? node : '', code))
  // The empty mark keeps the first run even if it met nothing: it may say that the input was refused.
  return marks.add('')
}

/** Tells whether a run can go on from a call to any of these goals. */
export function leadsToAny(allGoals: Goals, goals: Iterable<Goal>): (call: TraceEntry) => boolean {
  const nodes = allGoals.leadingTo([...goals].flatMap(({ beneath }) => [...beneath]))
  return ({ stage }) => standsAt(stage, nodes)
}

export function createCoverage(allGoals: Goals): Coverage {
  const open = new Map(allGoals.goals)
  const listed = new Set([...open.values()].map(({ node }) => node))
  const isListed = (name: string): boolean => listed.has(name)
  /** The best end that a run with each mark came to: a witness that ends well is worth more. */
  const best = new Map<string, number>()
  const kept: Kept[] = []
  let known: { nodes: Set<string>; leadsOn: OpenGoals['leadsOn'] } | undefined
  const outlook = (): NonNullable<typeof known> =>
    (known ??= {
      nodes: new Set([...open.values()].map(({ node }) => node)),
      leadsOn: leadsToAny(allGoals, open.values()),
    })

  return {
    kept,
    add(traced) {
      const marks = listMarks(traced, isListed)
      const worth = rateRun(traced)
      const bettered = [...marks].filter((mark) => worth > (best.get(mark) ?? -1))
      const isNew = bettered.some((mark) => !best.has(mark))
      for (const mark of bettered) {
        best.set(mark, worth)
        if (open.delete(mark)) known = undefined
      }
      if (bettered.length > 0) kept.push({ traced, marks })
      return isNew
    },
    findOpenLabel: ({ name, node }) =>
      [...node.labels.keys()].find((label) => open.has(edgeMark({ node: name, label }))),
    missing: () => [...open.values()],
    isListed,
    isOpen: ({ name }) => outlook().nodes.has(name),
    leadsOn: (call) => outlook().leadsOn(call),
  }
}

/** How good a witness a run is, by how it ended. */
export const rateRun = ({ end: { status }, cut }: TracedRun): number =>
  cut && status !== 'waiting' ? 0 : 1 + ['waiting', 'failed', 'done'].indexOf(status)
