// Spends the time of one call: the cheap attempts on every invariant first, and then larger bounds on those left open.
import { findBreaches } from '../explore/explore.js'
import type { Invariant, Program } from '../machine/model/graph.js'
import { createBreachTest } from './counterexample/replay.js'
import { shrinkCounterexample } from './counterexample/shrink.js'
import { createDecider, type Decision } from './decide.js'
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

/** The most visits to nodes in one encoding, which bounds its memory. */
const MOST_WORK = 30_000
/** A timer cannot wait longer. */
const LONGEST_MS = 2 ** 31 - 1

const TOO_LARGE =
  'the workflow can be in too many places at once. Let parallel branches meet sooner, or move each into a child workflow'
const NOT_NATIVE =
  'only a native workflow can be shown to keep a rule, and no run that was tried broke it. Write the workflow in the native format'

/** Runs some work with a signal that aborts after a share of the time that is left. */
async function withShare<A>(
  { deadline, signal }: Job,
  share: number,
  work: (signal: AbortSignal) => Promise<A>,
): Promise<A> {
  const controller = new AbortController()
  const stop = (): void => controller.abort()
  const timer = setTimeout(stop, Math.min((deadline - performance.now()) * share, LONGEST_MS))
  signal?.addEventListener('abort', stop)
  try {
    return await work(controller.signal)
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', stop)
  }
}

/** An invariant that the time did not reach has no entry. */
export async function decideAll(job: Job): Promise<Map<Invariant, Decision>> {
  const { program, invariants, deadline, signal } = job
  const hasTime = (): boolean => performance.now() < deadline && !signal?.aborted
  const decisions = new Map<Invariant, Decision>()
  /** The first bounds at which the solver ran out of its share of the time. Larger ones would be no quicker. */
  const unfinished = new Map<Invariant, Bounds>()
  const isOpen = (invariant: Invariant): boolean => (decisions.get(invariant)?.verdict ?? 'unknown') === 'unknown'
  function mayGainByBounds(invariant: Invariant): boolean {
    const decision = decisions.get(invariant)
    return !decision || (decision.verdict === 'unknown' && decision.isBound)
  }

  async function solveWithin(bounds: Bounds, open: readonly Invariant[], isLast = false): Promise<void> {
    if (open.length === 0 || !hasTime()) return
    let work = 0
    const encoding = encodeRuns(program, bounds, (more) => (work += more) <= MOST_WORK && hasTime())
    if (!encoding) {
      for (const invariant of hasTime() ? open : [])
        if (!decisions.has(invariant))
          decisions.set(invariant, { verdict: 'unknown', obstacle: TOO_LARGE, isBound: false })
      return
    }
    const solver = createSolver(job.openSolver)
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
        const decision = await withShare(job, share, (signal) => decide(invariant, signal, hasTime))
        if (decision) decisions.set(invariant, decision)
        else if (!unfinished.has(invariant)) unfinished.set(invariant, bounds)
        if (decision && unfinished.get(invariant) === bounds) unfinished.delete(invariant)
      }
    } finally {
      solver.close()
    }
  }

  /** The search of `explore` runs the real code, so it can find what lies behind a predicate, a filter or a dialect. */
  function searchForBreaches(share: number): void {
    if (!invariants.some(isOpen) || !hasTime()) return
    const until = performance.now() + (deadline - performance.now()) * share
    const runs = findBreaches(program, () => hasTime() && performance.now() < until)
    for (const invariant of invariants.filter(isOpen)) {
      const breaks = createBreachTest(program, invariant)
      const found = runs.find(breaks)
      if (found) decisions.set(invariant, { verdict: 'broken', ...shrinkCounterexample(found, breaks, hasTime) })
    }
  }

  if (program.dialect !== 'native') {
    searchForBreaches(1)
    for (const invariant of invariants.filter(isOpen))
      decisions.set(invariant, { verdict: 'unknown', obstacle: NOT_NATIVE, isBound: false })
    return decisions
  }
  const listDeepenable = (): Invariant[] => invariants.filter((one) => mayGainByBounds(one) && !unfinished.has(one))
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
