// Decides one invariant on one encoding: asks for a run that breaks it, replays the answer, and corrects the solver
// where it was wrong about real values (counterexample-guided abstraction refinement).
import { toWitness, type TracedRun, type Witness } from '../explore/trace/traced-run.js'
import type { Invariant, Program } from '../machine/model/graph.js'
import { createDecoder, hasListOver } from './counterexample/decode.js'
import { findLemmas, refineNumbers } from './counterexample/refine.js'
import { createReplayer, listObserved } from './counterexample/replay.js'
import type { Encoding } from './runs/context.js'
import * as S from './smt/expression.js'
import type { Expr, Preference } from './smt/expression.js'
import { isTrueIn, type Model } from './smt/model.js'
import { findPreferred, type Solver } from './smt/solver.js'

export type Decision =
  | { readonly verdict: 'holds' }
  | ({ readonly verdict: 'broken' } & Witness)
  | {
      readonly verdict: 'unknown'
      readonly obstacle: string
      /** Larger bounds may decide it. */
      readonly isBound?: boolean
      /** The time ran out before they were tried. */
      readonly isCutShort?: boolean
      /** The run that the solver proposed last. The search may find a breach near it. */
      readonly seed?: TracedRun
    }

/** A share of the time. `signal` ends a wait for the solver, and `hasTime` the work during which no timer can fire. */
export interface TimeLimit {
  readonly signal: AbortSignal
  readonly hasTime: () => boolean
}

/** Gives `undefined` if the time runs out. */
type Decide = (invariant: Invariant, limit: TimeLimit) => Promise<Decision | undefined>

const TIDYING_MS = 4000
const MOST_COMMANDS_TIDIED = 800
const LONGEST_LIST_TRIED = 100
const CHEAP_REFINEMENTS = 3
const MOST_REFINEMENTS = 24
const MOST_REFINEMENTS_OF_CONJECTURES = 4

const NO_REPLAY =
  'the solver found values that seem to break it, but no run with them did. Narrow the input and the answers with schemas'

/** The obstacles among what a formula is made of, the nearest first. */
function listObstacles(formula: Expr): string[] {
  const parts = new Set([formula])
  // The last argument of a breach is the invariant's own test.
  for (const { args } of parts) for (const arg of args.toReversed()) parts.add(arg)
  return [...new Set([...parts].flatMap(({ obstacle }) => obstacle ?? []))]
}

const giveUp = (reason: string): Decision => ({
  verdict: 'unknown',
  obstacle: `the solver gave up (${reason}). Bound the numbers with schemas, and multiply fewer unknowns`,
})

/** Unless it `isThorough`, it stops as soon as only a summary allows a breach, as larger bounds may then be quicker. */
export function createDecider(program: Program, encoding: Encoding, solver: Solver, isThorough = false): Decide {
  const { script, check } = solver
  const observed = listObserved(encoding)
  const exactness = encoding.approximations.map(({ used }): Preference => ({ holds: S.not(used), rank: S.RANK.exact }))
  const learnt = new Set<string>()
  let conjectures = encoding.conjectures

  /** Whether the solver was told anything new. */
  function learn(lemmas: readonly Expr[]): boolean {
    const fresh = lemmas.filter((lemma) => learnt.size < learnt.add(script.write(lemma)).size)
    fresh.forEach(script.assert)
    return fresh.length > 0
  }

  const refine = (model: Model): boolean => learn(findLemmas(model, script, createDecoder(model, script.constants)))

  /** Drops the conjectures that can be refuted while all are assumed, until none can. Those that are left are true. */
  async function settleConjectures(signal: AbortSignal): Promise<boolean> {
    for (let refinements = 0; conjectures.length > 0;) {
      const refutations = conjectures.map(({ refuted }) => refuted)
      const outcome = await check(
        [S.all([...conjectures.map(({ assumed }) => assumed), S.some(refutations)])],
        refutations,
        signal,
      )
      if (outcome.status === 'unknown') return false
      if (outcome.status === 'unsat') break
      if (refinements < MOST_REFINEMENTS_OF_CONJECTURES && learn(refineNumbers(outcome.model, script))) refinements++
      else [conjectures, refinements] = [conjectures.filter(({ refuted }) => !isTrueIn(outcome.model, refuted)), 0]
    }
    for (const { assumed } of conjectures) script.assert(assumed)
    conjectures = []
    return true
  }

  function explain(goal: Expr, model: Model, dropped: ReadonlySet<Preference>, seed?: TracedRun): Decision {
    const used = encoding.approximations.filter((one) => isTrueIn(model, one.used))
    const [obstacle = NO_REPLAY] = [...used.map((one) => one.obstacle), ...listObstacles(goal)]
    return { verdict: 'unknown', obstacle, isBound: [...used, ...dropped].some(({ isBound }) => isBound), seed }
  }

  return async (invariant, { signal, hasTime }) => {
    const goal = S.some([...encoding.lost, ...(encoding.breaches.get(invariant) ?? [])])
    const dropped = new Set<Preference>()
    const replayer = createReplayer(program, hasTime)
    const play = (model: Model): TracedRun => replayer.play(encoding, createDecoder(model, script.constants))
    const breaks = (run: TracedRun | undefined): run is TracedRun =>
      run?.broken.includes(invariant) === true && replayer.breaks(toWitness(run), invariant)
    const prefer = (until: AbortSignal): Promise<Model | undefined> =>
      findPreferred(solver, goal, [...exactness, ...script.preferences], observed, dropped, until)

    for (let round = 0; goal !== S.FALSE; round++) {
      const outcome = await check([goal], observed, signal)
      if (outcome.status === 'unsat') break
      if (outcome.status === 'unknown') return outcome.gaveUp === undefined ? undefined : giveUp(outcome.gaveUp)

      // If the first model is a real run already, one that reads better is worth only a little more time.
      // A model with long lists is not tried, as its replay could use up the time.
      const first = hasListOver(outcome.model, LONGEST_LIST_TRIED) ? undefined : play(outcome.model)
      const isReal = breaks(first)
      const isLarge = script.commands.length > MOST_COMMANDS_TIDIED
      const until = isReal ? AbortSignal.any([signal, AbortSignal.timeout(TIDYING_MS)]) : signal
      const preferred = isReal && isLarge ? undefined : await prefer(until)
      const tidied = preferred && play(preferred)
      const seed = tidied ?? first
      const found = breaks(tidied) ? tidied : isReal ? first : undefined
      if (found) return { verdict: 'broken', ...toWitness(found) }
      if (!hasTime()) return undefined

      const model = preferred ?? outcome.model
      const needsSummary = encoding.approximations.some(({ used, isBound }) => isBound && isTrueIn(model, used))
      if (preferred && needsSummary && !isThorough) return explain(goal, model, dropped, seed)
      if (conjectures.length > 0) {
        if (!(await settleConjectures(signal))) return undefined
        continue
      }
      const isRefined = round < MOST_REFINEMENTS && [...new Set([model, outcome.model])].map(refine).includes(true)
      const isTightened = (!isRefined || round === CHEAP_REFINEMENTS) && learn(script.takeCostlyAxioms())
      if (!isRefined && !isTightened) return explain(goal, model, dropped, seed)
    }
    return { verdict: 'holds' }
  }
}
