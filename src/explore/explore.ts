// The routes through a workflow, each with a witness that `simulate` has confirmed.
//
// The search runs the real interpreter, finds the decisions of that run, and for each one guesses an input or an answer
// that makes it go another way. A guess only proposes: nothing counts until a run has done it.
//
//   The loop         `search`; `survey` lists the goals, `coverage` those met, and `agenda` picks the next decision
//   One run          `trial` records each call of an executor as a moment, through `watch`; `outcome` says what came of
//                    it; `replies` makes up answers, from a schema's `sample` and `pattern`
//   What it hung on  `cell` is a place in the input or an answer; `lineage` gives each value its `origin` in cells;
//                    `decision` finds the moments that cells bear on; `situation` tells when one is like an earlier one
//   Another way      `turn` runs each `guess`. A `clue` carries a comparison back to a cell, `candidates` are the
//                    values to try there, and `sources` puts them in
//
// `simulate` and `script` are the scripted runs that all this is built on. They know nothing of the search.
import * as E from 'fp-ts/lib/Either.js'
import type { Answer } from '../machine/model/executor.js'
import type { Program } from '../machine/model/graph.js'
import { copyState, guardCall } from '../machine/operations.js'
import type { State } from '../state/field.js'
import { equal } from '../value/equality.js'
import { fail, type Fault } from '../value/fault.js'
import { describe } from '../value/json.js'
import { type Kept, worthOf } from './coverage.js'
import { type Bounds, type Doubt, search } from './search.js'
import { type Simulation, simulate } from './simulate.js'
import { type Survey, surveyOf } from './survey.js'
import { scriptOf, type Trial } from './trial.js'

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
export interface Route extends Pick<Simulation, 'status' | 'error' | 'fault' | 'waiting' | 'visits'> {
  readonly input: State
  readonly answers: Readonly<Record<string, readonly Answer[]>>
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

function routeOf(program: Program, trial: Trial): Route | undefined {
  const { input, visits: taken, end, cut } = trial
  // Only the search's own bound ended it: to replay it might take without end.
  if (cut && end.status !== 'waiting') return undefined
  const answers = scriptOf(trial)
  const { status, error, fault, waiting, visits } = simulate(program, input, answers)
  if (status !== end.status || error !== end.error || !equal(visits, end.visits)) return undefined
  const path = taken.flatMap(({ node, ...way }) => (node === null ? [] : [exitOf({ node, ...way })]))
  return { input, answers, status, ...(fault && { error, fault }), ...(waiting && { waiting }), visits, path }
}

/** Those that end well first, less each that shows nothing which those before it do not. */
function routesOf(program: Program, trials: readonly Kept[]): Route[] {
  const shown = new Set<string>()
  return trials
    .toSorted((a, b) => worthOf(b.trial) - worthOf(a.trial))
    .flatMap(({ trial, marks }) => {
      const route = [...marks].every((mark) => shown.has(mark)) ? undefined : routeOf(program, trial)
      if (route) for (const mark of marks) shown.add(mark)
      return route ?? []
    })
}

function chooseBounds({ goals }: Survey): Bounds {
  const nodes = [...goals.values()].filter(({ kind }) => kind === 'node').length
  return { budget: Math.max(100_000, Math.min(nodes ** 2, 1_000_000)), maxSteps: Math.max(5000, 4 * nodes) }
}

/** The runs that the search finds to end in `INVARIANT_BROKEN`. */
export function findBreaches(program: Program, hasTime: () => boolean): Pick<Route, 'input' | 'answers'>[] {
  const survey = surveyOf(program.graph)
  const { coverage } = search(program, survey, {}, { ...chooseBounds(survey), hasTime })
  return coverage.kept.flatMap(({ trial }) =>
    trial.end.error === 'INVARIANT_BROKEN' ? [{ input: trial.input, answers: scriptOf(trial) }] : [],
  )
}

function exploration(program: Program, options: ExploreOptions | undefined): E.Either<Fault, Exploration> {
  const survey = surveyOf(program.graph)
  const usual = chooseBounds(survey)
  const { input = {}, budget = usual.budget, maxSteps = usual.maxSteps } = options ?? {}
  for (const [name, count] of Object.entries({ budget, maxSteps }))
    if (!Number.isSafeInteger(count) || count < 1)
      return fail('TYPE_MISMATCH', `${name} must be a whole number from 1; found ${describe(count)}.`)
  const given = copyState(input, 'The input')
  if (E.isLeft(given)) return given

  const { coverage, doubts, runs } = search(program, survey, given.right, { budget, maxSteps })
  const [trials, open] = [coverage.kept, coverage.missing()]
  const refused = trials.find(({ trial }) => !trial.end.run)?.trial.end.fault
  if (refused) return E.left(refused)
  const routes = routesOf(program, trials)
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
