// What the trials so far have reached, and the trials that are worth keeping for it.
import type { Outlook } from './agenda.js'
import { BROKEN, isInvariantName } from './invariant-nodes.js'
import { isLabelled, labelled } from './outcome.js'
import { edgeMark, faultMark, type Goal, nodeMark, type Survey } from './survey.js'
import { type Moment, standsAt, type Trial } from './trial.js'

export interface Kept {
  readonly trial: Trial
  /** The nodes, edges and faults that it met. */
  readonly marks: ReadonlySet<string>
}

export interface Coverage extends Outlook {
  /** Whether the trial met anything new. */
  readonly add: (trial: Trial) => boolean
  readonly kept: readonly Kept[]
  /** A label of the moment's node that no trial has taken. */
  readonly findOpenLabel: (moment: Moment) => string | undefined
  /** The nodes and edges that no trial has reached. */
  readonly missing: () => Goal[]
}

/** Only listed nodes count, or a workflow that calls itself would have something new at every depth. */
function marksOf({ moments, visits, end, cut }: Trial, isListed: (name: string) => boolean): Set<string> {
  const marks = new Set(
    visits.flatMap((visit) => (visit.node !== null && isListed(visit.node) ? [edgeMark(visit)] : [])),
  )
  for (const { name, outcome, reply } of moments) {
    if (!isListed(name)) continue
    if (!isInvariantName(name)) marks.add(nodeMark(name))
    else if (outcome === labelled(BROKEN)) marks.add(edgeMark({ node: name, label: BROKEN }))
    if (reply && !isLabelled(outcome)) marks.add(faultMark(name, `answer ${outcome}`))
  }
  // Which node a run is at when its steps run out says little.
  const { code, node = '' } = end.fault ?? {}
  if (code !== undefined && !cut) marks.add(faultMark(code !== 'MAX_STEPS' && isListed(node) ? node : '', code))
  // Even a trial that met nothing is a route, or the news that the input was refused.
  return marks.add('')
}

/** Tells whether a run can go on from a moment to any of these goals. */
export function leadsToAny(survey: Survey, goals: Iterable<Goal>): (moment: Moment) => boolean {
  const nodes = survey.leadingTo([...goals].flatMap(({ beneath }) => [...beneath]))
  return ({ stage }) => standsAt(stage, nodes)
}

export function coverageOf(survey: Survey): Coverage {
  const open = new Map(survey.goals)
  const listed = new Set([...open.values()].map(({ node }) => node))
  const isListed = (name: string): boolean => listed.has(name)
  /** The best end that a trial with each mark came to: a witness that ends well is worth more. */
  const best = new Map<string, number>()
  const kept: Kept[] = []
  let known: { nodes: Set<string>; leadsOn: Outlook['leadsOn'] } | undefined
  const outlook = (): NonNullable<typeof known> =>
    (known ??= {
      nodes: new Set([...open.values()].map(({ node }) => node)),
      leadsOn: leadsToAny(survey, open.values()),
    })

  return {
    kept,
    add(trial) {
      const marks = marksOf(trial, isListed)
      const worth = worthOf(trial)
      const bettered = [...marks].filter((mark) => worth > (best.get(mark) ?? -1))
      const isNew = bettered.some((mark) => !best.has(mark))
      for (const mark of bettered) {
        best.set(mark, worth)
        if (open.delete(mark)) known = undefined
      }
      if (bettered.length > 0) kept.push({ trial, marks })
      return isNew
    },
    findOpenLabel: ({ name, node }) =>
      [...node.labels.keys()].find((label) => open.has(edgeMark({ node: name, label }))),
    missing: () => [...open.values()],
    isListed,
    isOpen: ({ name }) => outlook().nodes.has(name),
    leadsOn: (moment) => outlook().leadsOn(moment),
  }
}

/** How good a witness a trial is, by how it ended. */
export const worthOf = ({ end: { status }, cut }: Trial): number =>
  cut && status !== 'waiting' ? 0 : 1 + ['waiting', 'failed', 'done'].indexOf(status)
