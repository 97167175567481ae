// The routes through a workflow, each with a witness that `simulate` has confirmed.
//
// It is a concolic search: it runs the real interpreter, finds the decisions of that run, and for each one guesses an
// input or an answer that makes it go another way. A guess only proposes: nothing counts until a run has done it.
//
//   trace/        one run, with the variables (places in the input or in an answer) that each value was made from
//   search/       the goals, the worklist of decisions, and how one is flipped
//   ../symbolic/  symbolic values, the constraints that a comparison puts on variables, and values that may meet them
//
// `verify` uses all three.
// `simulate` and `script` are the scripted runs that all this is built on. They know nothing of the search.
import * as E from 'fp-ts/lib/Either.js'
import type { Program } from '../machine/model/graph.js'
import { copyState, guardCall } from '../machine/operations.js'
import { equal } from '../value/equality.js'
import { fail, type Fault } from '../value/fault.js'
import { describe } from '../value/json.js'
import { type Kept, rateRun } from './search/coverage.js'
import { chooseBounds, type Doubt, search } from './search/search.js'
import { type Simulation, simulate } from './simulate.js'
import { listGoals } from './search/goals.js'
import { toWitness, type TracedRun, type Witness } from './trace/traced-run.js'

export type { Doubt }

export interface ExploreOptions {
  /** Fields that every route's input has, with these values. The search sets the others. */
  readonly input?: object
  /** About how many steps the search may take in all its runs together. Default: 100,000, and more over 316 nodes. */
  readonly budget?: number
  /** The most steps of one run. Default: 5,000, or four for each node if that is more. */
  readonly maxSteps?: number
}

/** A node, and the way out of it: a label, `on_error` if `caught`, else its `next`. */
export interface Exit {
  /** A node of a child workflow is named `caller/node`. */
  readonly node: string
  readonly label?: string
  readonly caught?: boolean
}

/** One way through a workflow. `simulate(program, route.input, route.answers)` takes it. */
export interface Route extends Witness, Pick<Simulation, 'status' | 'error' | 'fault' | 'waiting' | 'visits'> {
  /** The nodes that completed, in order. */
  readonly path: readonly Exit[]
}

export interface Exploration {
  /** Together they take every edge and meet every fault that was found. Those that end `done` come first. */
  readonly routes: readonly Route[]
  /** The nodes that no run reached, in the document's order. */
  readonly unreached: readonly string[]
  /** The edges that no run took, out of nodes that were reached. */
  readonly untaken: readonly Exit[]
  /** The codes with which routes fail, sorted. */
  readonly faults: readonly string[]
  /** Every node and edge was either reached or cannot be, and no invariant is left that no route breaks. */
  readonly complete: boolean
  /** Why it is not complete. */
  readonly doubts: readonly Doubt[]
  /** How many runs the search made. */
  readonly runs: number
  /** Why nothing was explored, if the input or a bound was refused. */
  readonly fault?: Fault
}

const exitOf = ({ node, label, caught }: Exit): Exit => ({
  node,
  ...(label !== undefined && { label }),
  ...(caught && { caught }),
})

function routeOf(program: Program, traced: TracedRun): Route | undefined {
  const { visits: taken, end, cut } = traced
  // Only the search's own bound ended it: to replay it might take without end.
  if (cut && end.status !== 'waiting') return undefined
  const { input, answers } = toWitness(traced)
  const { status, error, fault, waiting, visits } = simulate(program, input, answers)
  if (status !== end.status || error !== end.error || !equal(visits, end.visits)) return undefined
  const path = taken.flatMap(({ node, ...way }) => (node === null ? [] : [exitOf({ node, ...way })]))
  return { input, answers, status, ...(fault && { error, fault }), ...(waiting && { waiting }), visits, path }
}

/** Those that end well first, less each that shows nothing which those before it do not. */
function routesOf(program: Program, tracedRuns: readonly Kept[]): Route[] {
  const shown = new Set<string>()
  return tracedRuns
    .toSorted((a, b) => rateRun(b.traced) - rateRun(a.traced))
    .flatMap(({ traced, marks }) => {
      const route = [...marks].every((mark) => shown.has(mark)) ? undefined : routeOf(program, traced)
      if (route) for (const mark of marks) shown.add(mark)
      return route ?? []
    })
}

function exploration(program: Program, options: ExploreOptions | undefined): E.Either<Fault, Exploration> {
  const allGoals = listGoals(program.graph)
  const usual = chooseBounds(allGoals)
  const { input = {}, budget = usual.budget, maxSteps = usual.maxSteps } = options ?? {}
  for (const [name, count] of Object.entries({ budget, maxSteps }))
    if (!Number.isSafeInteger(count) || count < 1)
      return fail('TYPE_MISMATCH', `${name} must be a whole number from 1; found ${describe(count)}.`)
  const given = copyState(input, 'The input')
  if (E.isLeft(given)) return given

  const { coverage, doubts, runs } = search(program, allGoals, given.right, { budget, maxSteps })
  const [tracedRuns, open] = [coverage.kept, coverage.missing()]
  const refused = tracedRuns.find(({ traced }) => !traced.end.run)?.traced.end.fault
  if (refused) return E.left(refused)
  const routes = routesOf(program, tracedRuns)
  const unreached = new Set(open.filter(({ kind }) => kind === 'node').map(({ node }) => node))
  return E.right({
    routes,
    unreached: [...unreached],
    untaken: open.filter(({ kind, node }) => kind === 'edge' && !unreached.has(node)).map(exitOf),
    faults: [...new Set(routes.flatMap(({ error }) => error ?? []))].sort(),
    complete: doubts.length === 0,
    doubts,
    runs,
  })
}

/**
 * Finds routes that together take every edge of a workflow, and the faults on the way. It asks nobody: the answers are
 * made up. If the options are refused, there are no routes, and `fault` says why.
 */
export function explore(program: Program, options?: ExploreOptions): Exploration {
  const result = guardCall(program, () => exploration(program, options))
  if (E.isRight(result)) return result.right
  const fault = result.left
  return { routes: [], unreached: [], untaken: [], faults: [fault.code], complete: false, doubts: [], runs: 0, fault }
}
