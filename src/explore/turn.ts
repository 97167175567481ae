// Makes one decision of a trial go each of its other ways.
import type { Answer } from '../machine/model/executor.js'
import type { Graph } from '../machine/model/graph.js'
import type { State } from '../state/field.js'
import type { Json } from '../value/json.js'
import { INPUT, type Source } from './cell.js'
import { type Decision, entangled } from './decision.js'
import { guessesFor } from './guess.js'
import { isFault, labelled, REFUSED } from './outcome.js'
import { FAILURE, fittingAnswers, otherAnswers, TIMEOUT } from './replies.js'
import { problemOf, type Study } from './situation.js'
import type { Changes } from './sources.js'
import type { Moment, Reply, Setup, Trial } from './trial.js'

/** What the search lends to the turning of a decision. */
export interface Bench {
  readonly graph: Graph
  /** Undefined once the search has used up its steps. */
  readonly attempt: (setup: Setup) => Trial | undefined
  /** Takes a trial that is new from the moment at `from` on. Without `from`, it strayed, and may or may not be new. */
  readonly found: (trial: Trial, from?: number) => void
  /** The problems that no guess solved, and whether the guesses were exhaustive. */
  readonly unsolved: Map<string, boolean>
}

/** This many of the best guesses are run to the end even if they stray, as one that lengthens a map's list must. */
const FOLLOWED = 2

/** Keeps the first `dealt` answers. Those after a decision were for another route. */
export function applyChanges({ input, replies }: Trial, dealt: number, changes: Changes): Setup {
  const answerOf = ({ source, answer }: Reply): [Source, Answer] => [source, (changes.get(source) ?? answer) as Answer]
  return { input: (changes.get(INPUT) ?? input) as State, answers: new Map(replies.slice(0, dealt).map(answerOf)) }
}

/** Tries one answer for each other outcome. True if there was one for every label. */
function turnAnswer({ attempt, found }: Bench, trial: Trial, { moment, index }: Decision, reply: Reply): boolean {
  const { request, shape, source, judge } = reply
  const others = new Map<string, Answer>()
  const fitting = fittingAnswers(request, shape)
  for (const answer of [...fitting, ...otherAnswers(moment.node), FAILURE]) {
    const outcome = judge(answer)
    // That an answer of the wrong type breaks something else is no news.
    const isTelling = isFault(outcome) ? outcome.endsWith('_INVALID') || fitting.includes(answer) : outcome !== REFUSED
    if (isTelling && !others.has(outcome)) others.set(outcome, answer)
  }
  const labels = moment.node.labels.size > 0 ? [...moment.node.labels.keys()] : [undefined]
  const isExhaustive = labels.every((label) => others.has(labelled(label)))
  others.delete(moment.outcome)
  for (const answer of [...others.values(), ...('timeout' in request.payload ? [TIMEOUT] : [])]) {
    const turned = attempt(applyChanges(trial, moment.dealt, new Map<Source, Json>([[source, answer]])))
    if (turned) found(turned, index + 1)
  }
  return isExhaustive
}

/** Tries guesses for each outcome not yet seen. True if those still missing cannot be had. */
function turnRules(bench: Bench, { trial, decisions }: Study, decision: Decision): boolean {
  const { moment, index, comparisons, cells, kind } = decision
  const bound = entangled(
    cells,
    decisions.filter((earlier) => earlier.index < index),
  )
  const named = new Set(comparisons.map(({ outcome }) => outcome).filter(Boolean))
  const seen = new Set([moment.outcome])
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
    const { changes, exhaustive } = guessesFor(bench.graph, trial, decision, bound, wished)
    const foreseen = new Set(bound.map((earlier) => earlier.index))
    let [rank, surprised] = [0, false]
    for (const change of changes) {
      const isFollowed = rank++ < FOLLOWED
      let [strayed, isNew] = [false, false]
      function until({ outcome }: Moment, at: number): boolean {
        if (!strayed && at < index && outcome !== trial.moments[at]?.outcome) {
          strayed = true
          surprised ||= !foreseen.has(at)
        }
        if (strayed) return !isFollowed
        if (at === index) isNew = !seen.has(outcome)
        return at === index && !isNew
      }
      const turned = bench.attempt({ ...applyChanges(trial, moment.dealt, change), until })
      if (!turned) return false
      if (isNew) seen.add(turned.moments[index]?.outcome ?? '')
      if (isNew || (strayed && isFollowed)) bench.found(turned, isNew ? index + 1 : undefined)
      if (isMet(wished)) return true
    }
    return exhaustive && !surprised
  }

  let isSettled = true
  const problem = problemOf(decision, bound)
  for (const wished of kind === 'opaque' && named.size > 1 ? named : [...named, undefined]) {
    if (isMet(wished)) continue
    const key = `${wished} ${problem}`
    const settled = bench.unsolved.get(key) ?? pursue(wished)
    if (!isMet(wished)) bench.unsolved.set(key, settled)
    isSettled &&= settled
  }
  // One trial for each outcome stands for all only where the rules are known.
  return isSettled && kind === 'rules'
}

/** Whether every way that the decision can go has now been taken. */
export function turn(bench: Bench, study: Study, decision: Decision): boolean {
  const { reply } = decision.moment
  const byAnswer = reply ? turnAnswer(bench, study.trial, decision, reply) : true
  return decision.kind === 'answer' ? byAnswer : turnRules(bench, study, decision)
}
