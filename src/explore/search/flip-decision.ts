// Makes one decision of a run go each of its other ways.
import type { Answer } from '../../machine/model/executor.js'
import type { Graph } from '../../machine/model/graph.js'
import type { State } from '../../state/field.js'
import type { Json } from '../../value/json.js'
import { INPUT, type Source } from '../../symbolic/variable.js'
import { type Decision, findDependent } from './decision.js'
import { proposeChanges } from './solve.js'
import { isFault, labelled, REFUSED } from '../trace/outcome-key.js'
import { FAILURE, fittingAnswers, otherAnswers, TIMEOUT } from '../trace/candidate-answers.js'
import { describeProblem, type AnalysedRun } from './state-key.js'
import type { Changes } from './assignments.js'
import type { TraceEntry, Reply, Setup, TracedRun } from '../trace/traced-run.js'

/** What flipping a decision needs from the search. */
export interface SearchContext {
  readonly graph: Graph
  /** Undefined once the search has used up its steps. */
  readonly attempt: (setup: Setup) => TracedRun | undefined
  /** Takes a run that is new from the call at `from` on. Without `from`, it strayed, and may or may not be new. */
  readonly found: (traced: TracedRun, from?: number) => void
  /** The problems that no guess solved, and whether the guesses were exhaustive. */
  readonly unsolved: Map<string, boolean>
}

/** This many of the best guesses are run to the end even if they stray, as one that lengthens a map's list must. */
const FOLLOWED = 2

/** Keeps the first `dealt` answers. Those after a decision were for another route. */
export function applyChanges({ input, replies }: TracedRun, dealt: number, changes: Changes): Setup {
  const answerOf = ({ source, answer }: Reply): [Source, Answer] => [source, (changes.get(source) ?? answer) as Answer]
  return { input: (changes.get(INPUT) ?? input) as State, answers: new Map(replies.slice(0, dealt).map(answerOf)) }
}

/** Tries one answer for each other outcome. True if there was one for every label. */
function flipAnswer(
  { attempt, found }: SearchContext,
  traced: TracedRun,
  { call, index }: Decision,
  reply: Reply,
): boolean {
  const { request, shape, source, judge } = reply
  const others = new Map<string, Answer>()
  const fitting = fittingAnswers(request, shape)
  for (const answer of [...fitting, ...otherAnswers(call.node), FAILURE]) {
    const outcome = judge(answer)
    // Faults that only an answer of the wrong type causes are not worth a route.
    const isTelling = isFault(outcome) ? outcome.endsWith('_INVALID') || fitting.includes(answer) : outcome !== REFUSED
    if (isTelling && !others.has(outcome)) others.set(outcome, answer)
  }
  const labels = call.node.labels.size > 0 ? [...call.node.labels.keys()] : [undefined]
  const isExhaustive = labels.every((label) => others.has(labelled(label)))
  others.delete(call.outcome)
  for (const answer of [...others.values(), ...('timeout' in request.payload ? [TIMEOUT] : [])]) {
    const flipped = attempt(applyChanges(traced, call.dealt, new Map<Source, Json>([[source, answer]])))
    if (flipped) found(flipped, index + 1)
  }
  return isExhaustive
}

/** Tries guesses for each outcome not yet seen. True if those still missing cannot be had. */
function flipRules(context: SearchContext, { traced, decisions }: AnalysedRun, decision: Decision): boolean {
  const { call, index, comparisons, variables, kind } = decision
  const bound = findDependent(
    variables,
    decisions.filter((earlier) => earlier.index < index),
  )
  const named = new Set(comparisons.map(({ outcome }) => outcome).filter(Boolean))
  const seen = new Set([call.outcome])
  // Beside the outcomes that the comparisons speak for, there is the one for when none holds.
  const isMet = (wished: string | undefined): boolean =>
    wished === undefined
      ? [...seen].some((outcome) => !named.has(outcome) && !(kind === 'fault' && isFault(outcome)))
      : seen.has(wished)

  /**
   * True if the outcome was met, or no guess can meet it. A run strays when it goes another way before it comes to the
   * decision. If that happens where no bound decision foresaw it, the guesses cannot be trusted to be exhaustive.
   */
  function pursue(wished: string | undefined): boolean {
    const { changes, exhaustive } = proposeChanges(context.graph, traced, decision, bound, wished)
    const foreseen = new Set(bound.map((earlier) => earlier.index))
    let [rank, surprised] = [0, false]
    for (const change of changes) {
      const isFollowed = rank++ < FOLLOWED
      let [strayed, isNew] = [false, false]
      function until({ outcome }: TraceEntry, at: number): boolean {
        if (!strayed && at < index && outcome !== traced.calls[at]?.outcome) {
          strayed = true
          surprised ||= !foreseen.has(at)
        }
        if (strayed) return !isFollowed
        if (at === index) isNew = !seen.has(outcome)
        return at === index && !isNew
      }
      const flipped = context.attempt({ ...applyChanges(traced, call.dealt, change), until })
      if (!flipped) return false
      if (isNew) seen.add(flipped.calls[index]?.outcome ?? '')
      if (isNew || (strayed && isFollowed)) context.found(flipped, isNew ? index + 1 : undefined)
      if (isMet(wished)) return true
    }
    return exhaustive && !surprised
  }

  let isSettled = true
  const problem = describeProblem(decision, bound)
  for (const wished of kind === 'opaque' && named.size > 1 ? named : [...named, undefined]) {
    if (isMet(wished)) continue
    const key = `${wished} ${problem}`
    const settled = context.unsolved.get(key) ?? pursue(wished)
    if (!isMet(wished)) context.unsolved.set(key, settled)
    isSettled &&= settled
  }
  // One run for each outcome stands for all only where the rules are known.
  return isSettled && kind === 'rules'
}

/** Whether every way that the decision can go has now been taken. */
export function flipDecision(context: SearchContext, analysed: AnalysedRun, decision: Decision): boolean {
  const { reply } = decision.call
  const byAnswer = reply ? flipAnswer(context, analysed.traced, decision, reply) : true
  return decision.kind === 'answer' ? byAnswer : flipRules(context, analysed, decision)
}
