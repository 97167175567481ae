// Spends the time of one call: the cheap attempts on every invariant first, and then larger bounds on those left open.
import { listGoals } from '../explore/search/goals.js'
import { chooseBounds, MANY_NODES, search } from '../explore/search/search.js'
import { toWitness, type Witness } from '../explore/trace/traced-run.js'
import type { Invariant, Program } from '../machine/model/graph.js'
import { createReplayer } from './counterexample/replay.js'
import { shrinkCounterexample } from './counterexample/shrink.js'
import { createDecider, type Decision, type TimeLimit } from './decide.js'
import { findKeptByEdges } from './single-visits.js'
import type { Bounds } from './runs/context.js'
import { encodeRuns } from './runs/frame.js'
import { createSolver, type OpenSolver } from './smt/solver.js'

export interface VerifyProgress {
  /** The invariant on which work begins. */
  readonly id: string
  /** How many passes of each loop are being followed exactly. */
  readonly passes: number
  readonly decided: number
  readonly total: number
}

export interface Job {
  readonly program: Program
  readonly invariants: readonly Invariant[]
  readonly openSolver: OpenSolver
  /** By `performance.now()`. */
  readonly deadline: number
  readonly signal?: AbortSignal
  readonly onProgress?: (progress: VerifyProgress) => void
}

/** A `loop` makes 10 passes by default, so the second bounds follow one to its end. */
const FIRST_BOUNDS: readonly Bounds[] = [
  { passes: 2, items: 2 },
  { passes: 12, items: 3 },
]
const INDUCTION: Bounds = { passes: 2, items: 2, conjectures: true }
const LATER_BOUNDS: readonly Bounds[] = [32, 128, 1024, 8192].map((passes, at) => ({
  passes,
  items: at === 0 ? 6 : 12,
}))

/** About how many runs the search makes of a large workflow before the solver is asked. */
const FIRST_RUNS = 10
/** The most visits to nodes in one encoding, which bounds its memory. */
const MOST_WORK = 30_000
/** A timer cannot wait longer. */
const LONGEST_MS = 2 ** 31 - 1

const TOO_LARGE =
  'the workflow can be in too many places at once. Let parallel branches meet sooner, or move each into a child workflow'
const NOT_NATIVE =
  'only a native workflow can be shown to keep such a rule, and no run that was tried broke it. Write the workflow in the native format'

/** A share of the time that is left. */
function takeShare({ deadline, signal }: Job, share: number): () => boolean {
  const until = performance.now() + (deadline - performance.now()) * share
  return () => performance.now() < until && !signal?.aborted
}

async function withShare<A>(job: Job, share: number, work: (limit: TimeLimit) => Promise<A>): Promise<A> {
  const [controller, isEarly] = [new AbortController(), takeShare(job, share)]
  const signal = AbortSignal.any([controller.signal, ...(job.signal ? [job.signal] : [])])
  const timer = setTimeout(() => controller.abort(), Math.min((job.deadline - performance.now()) * share, LONGEST_MS))
  try {
    return await work({ signal, hasTime: () => isEarly() && !signal.aborted })
  } finally {
    clearTimeout(timer)
  }
}

function shrinkBreach(job: Job, invariant: Invariant, { input, answers }: Witness): Decision {
  const hasTime = takeShare(job, 1 / 3)
  const { breaks } = createReplayer(job.program, hasTime)
  return { verdict: 'broken', ...shrinkCounterexample({ input, answers }, (one) => breaks(one, invariant), hasTime) }
}

/** An invariant that the time did not reach has no entry. */
export async function decideAll(job: Job): Promise<Map<Invariant, Decision>> {
  const { program, invariants } = job
  const hasTime = takeShare(job, 1)
  const decisions = new Map<Invariant, Decision>()
  /** The first bounds at which the solver ran out of its share of the time. Larger ones would be no quicker. */
  const unfinished = new Map<Invariant, Bounds>()
  /** Those of them that met no loop, and so would only be asked the same question at other bounds. */
  const slow = new Set<Invariant>()
  const isOpen = (invariant: Invariant): boolean => (decisions.get(invariant)?.verdict ?? 'unknown') === 'unknown'
  function mayGainByBounds(invariant: Invariant): boolean {
    const decision = decisions.get(invariant)
    if (slow.has(invariant)) return false
    return !decision || (decision.verdict === 'unknown' && decision.isBound === true)
  }

  async function solveWithin(bounds: Bounds, open: readonly Invariant[], isLast = false): Promise<void> {
    if (open.length === 0 || !hasTime()) return
    let work = 0
    const encoding = encodeRuns(program, bounds, (more) => (work += more) <= MOST_WORK && hasTime())
    if (!encoding) {
      for (const invariant of hasTime() ? open : [])
        if (!decisions.has(invariant)) decisions.set(invariant, { verdict: 'unknown', obstacle: TOO_LARGE })
      return
    }
    const hasSummary = encoding.approximations.some(({ isBound }) => isBound)
    const solver = createSolver(job.openSolver, hasSummary)
    const decide = createDecider(program, encoding, solver, bounds.conjectures)
    try {
      for (const [at, invariant] of open.entries()) {
        if (!hasTime()) break
        const total = invariants.length
        job.onProgress?.({
          id: invariant.id,
          passes: bounds.passes,
          decided: total - invariants.filter(isOpen).length,
          total,
        })
        const share = isLast ? 1 / (open.length - at) : 1 / 3
        const decision = await withShare(job, share, (limit) => decide(invariant, limit))
        if (decision?.verdict === 'broken') decisions.set(invariant, shrinkBreach(job, invariant, decision))
        else if (decision) decisions.set(invariant, decision)
        else if (!unfinished.has(invariant)) unfinished.set(invariant, bounds)
        if (!decision && !hasSummary) slow.add(invariant)
        if (decision && unfinished.get(invariant) === bounds) unfinished.delete(invariant)
      }
    } finally {
      solver.close()
    }
  }

  /** The search of `explore` runs the real code, so it can find what lies behind a predicate, a filter or a dialect. */
  function searchForBreaches(share: number, more?: { budget: number }): void {
    if (!invariants.some(isOpen) || !hasTime()) return
    const goals = listGoals(program.graph)
    const seeds = [...decisions.values()].flatMap((one) => (one.verdict === 'unknown' && one.seed) || [])
    const { coverage } = search(
      program,
      goals,
      {},
      { ...chooseBounds(goals), ...more, hasTime: takeShare(job, share) },
      seeds,
    )
    const { breaks } = createReplayer(program, hasTime)
    for (const invariant of invariants.filter(isOpen)) {
      const runs = coverage.kept.filter(({ traced }) => traced.broken.includes(invariant))
      const found = runs.map(({ traced }) => toWitness(traced)).find((witness) => breaks(witness, invariant))
      if (found) decisions.set(invariant, shrinkBreach(job, invariant, found))
    }
  }

  if (program.dialect !== 'native') {
    for (const invariant of findKeptByEdges(program.graph)) decisions.set(invariant, { verdict: 'holds' })
    searchForBreaches(3 / 4)
    for (const invariant of invariants.filter(isOpen))
      decisions.set(invariant, { verdict: 'unknown', obstacle: NOT_NATIVE })
    return decisions
  }
  const listDeepenable = (): Invariant[] => invariants.filter((one) => mayGainByBounds(one) && !unfinished.has(one))
  // The run in which a long row of conditions all go one way is soon found by the search, and can be hard for the solver.
  const { size } = program.graph.nodes
  if (size > MANY_NODES) searchForBreaches(1 / 20, { budget: size * FIRST_RUNS })
  for (const bounds of FIRST_BOUNDS) await solveWithin(bounds, invariants.filter(mayGainByBounds))
  await solveWithin(INDUCTION, invariants.filter(mayGainByBounds))
  searchForBreaches(1 / 6)
  for (const bounds of LATER_BOUNDS) await solveWithin(bounds, listDeepenable())
  for (const bounds of new Set(unfinished.values()))
    await solveWithin(
      bounds,
      invariants.filter((one) => isOpen(one) && unfinished.get(one) === bounds),
      true,
    )
  for (const invariant of invariants.filter(isOpen)) {
    const decision = decisions.get(invariant)
    const isCutShort = unfinished.has(invariant) || (!hasTime() && mayGainByBounds(invariant))
    if (decision?.verdict === 'unknown' && isCutShort) decisions.set(invariant, { ...decision, isCutShort })
  }
  return decisions
}
