// A workflow's invariants as the page lists them, and the values with which a run broke one.
import * as E from 'fp-ts/lib/Either.js'
import type { Term, TestFact } from '../../analysis/facts.js'
import { evaluateTerm, lookupsIn, STEP } from '../../analysis/terms.js'
import type { Graph, Invariant } from '../../machine/model/graph.js'
import type { Frame } from '../../machine/model/run.js'
import { brief } from '../../source/brief.js'
import { commit } from '../../state/commit.js'
import type { State } from '../../state/field.js'
import { type MaybeJson, quote } from '../../value/json.js'
import { listLiveFrames } from './highlights.js'
import type { Outline } from './outline.js'
import type { Timeline } from './timeline.js'

export interface ListedInvariant {
  readonly invariant: Invariant
  readonly graph: Graph
  /** What the names of its workflow's nodes begin with: `caller/`, or nothing. */
  readonly prefix: string
}

/** Those of a child that several nodes call are listed once. */
export function listInvariants({ nodes }: Outline): ListedInvariant[] {
  const prefixes = new Map<Graph, string>()
  for (const { graph, prefix } of nodes.values()) if (!prefixes.has(graph)) prefixes.set(graph, prefix)
  return [...prefixes].flatMap(([graph, prefix]) => graph.invariants.map((invariant) => ({ invariant, graph, prefix })))
}

/** A term, much as it was written. */
function formatTerm(term: Term): string {
  if (term.kind === 'constant') return brief(term.value, 40)
  if (term.kind !== 'state' && term.kind !== 'local') return '…'
  const calls = term.filters.map(({ name, args }) => {
    const inside = args.map(formatTerm).join(', ')
    return name === STEP ? `[${inside}]` : ` | ${name}${inside && `(${inside})`}`
  })
  return term.path.map(({ key }) => key).join('.') + calls.join('')
}

const formatTest = ({ subject, operator, value }: TestFact): string =>
  `${formatTerm(subject)} ${operator}${/empty$|^is_/.test(operator) ? '' : ` ${formatTerm(value)}`}`

export function describeInvariant({ before, atEnd, maxVisits, logic, tests }: Invariant): string {
  if (maxVisits !== undefined) return `${before} runs at most ${maxVisits === 1 ? 'once' : `${maxVisits} times`}`
  const when = before === undefined ? (atEnd ? 'At the end' : 'Always') : `Before ${before}`
  return `${when}: ${tests.map(formatTest).join(logic === 'any' ? ' or ' : ' and ')}`
}

const listOperands = ({ tests }: Invariant): Term[] => tests.flatMap(({ subject, value }) => [subject, value])

/** The fields that an invariant reads. */
export const listReadFields = (invariant: Invariant): string[] =>
  listOperands(invariant).flatMap((term) => lookupsIn(term).flatMap(({ path }) => path[0]?.key ?? []))

export interface Breach {
  /** What the broken invariants read, each as it is written, with the value that it had. */
  readonly values: ReadonlyMap<string, MaybeJson>
  /** The main workflow's fields that they read. */
  readonly fields: ReadonlySet<string>
  /** The values come from writes that were refused, so the state does not show them. */
  readonly isUncommitted: boolean
}

/** The state that the frame's finished step would have left, if there is such a step. */
function findRefusedState({ schema }: Graph, { state, tasks }: Frame): State | undefined {
  if (tasks.length === 0 || tasks.some(({ phase }) => phase !== 'done')) return undefined
  const writes = tasks.flatMap((task) =>
    task.phase === 'done' ? task.writes.map((write) => ({ ...write, node: task.node })) : [],
  )
  return E.getOrElseW(() => undefined)(commit(schema, state, writes))
}

/**
 * Undefined unless the moment that is looked at broke an invariant. A fault does not say in which frame it arose, so this
 * looks for the state on which an invariant fails with the fault's own words.
 */
export function findBreach(timeline: Timeline): Breach | undefined {
  const { fault, runId, threadId } = timeline.now.run
  if (fault?.code !== 'INVARIANT_BROKEN') return undefined
  const { limits } = timeline.program
  for (const frame of listLiveFrames(timeline))
    for (const state of [frame.state, findRefusedState(frame.graph, frame)]) {
      if (!state) continue
      const { graph, prefix, notes, steps } = frame
      const broken = graph.invariants.filter(({ id, test }) => {
        const why = E.toUnion(test({ state, notes, step: steps, prefix, frameId: runId, runId, threadId, limits }))
        return (
          typeof why === 'string' &&
          fault.message.includes(`invariant ${quote(id)}`) &&
          fault.message.includes(`: ${why}.`)
        )
      })
      if (broken.length === 0) continue
      const read = broken.flatMap(listOperands).flatMap(lookupsIn)
      const evaluate = (term: Term): MaybeJson => E.getOrElseW(() => undefined)(evaluateTerm(term, state))
      return {
        values: new Map(read.map((term) => [formatTerm(term), evaluate(term)])),
        fields: new Set(prefix === '' ? broken.flatMap(listReadFields) : []),
        isUncommitted: state !== frame.state,
      }
    }
  return undefined
}
