// The search: run the workflow, flip one of the run's decisions, run it again, until nothing is left to reach.
import type { Graph, Program } from '../../machine/model/graph.js'
import { ANY_FIELD, type Field, fieldOf, isReserved, type State } from '../../state/field.js'
import type { Json } from '../../value/json.js'
import { createWorklist } from './worklist.js'
import { type Coverage, createCoverage, leadsToAny } from './coverage.js'
import { listDecisions } from './decision.js'
import { flipTogether } from './flip-together.js'
import { isInvariantName, showInvariantName } from '../trace/invariant-nodes.js'
import { trackProvenance } from '../trace/track-provenance.js'
import { listSamples } from '../../symbolic/samples.js'
import { shapeOfField } from '../../symbolic/shape.js'
import { createStateKeyer } from './state-key.js'
import type { Goals } from './goals.js'
import { type RunBounds, type TraceEntry, type Setup, type TracedRun, createTracer } from '../trace/traced-run.js'
import { type SearchContext, flipDecision } from './flip-decision.js'

/** Why the search may have missed a way. */
export interface Doubt {
  /**
   * `budget`: its steps were used up. `limit`: a run was ended by a limit, the search's or the workflow's. `values`: a
   * value that it did not try may lead another way at `node`. `invariant`: a run that it did not try may break the
   * invariant whose id is `node`.
   */
  readonly reason: 'budget' | 'limit' | 'values' | 'invariant'
  readonly node?: string
}

export interface Bounds extends RunBounds {
  readonly budget: number
}

export function chooseBounds({ goals }: Goals): Bounds {
  const nodes = [...goals.values()].filter(({ kind }) => kind === 'node').length
  return { budget: Math.max(100_000, Math.min(nodes ** 2, 1_000_000)), maxSteps: Math.max(5000, 4 * nodes) }
}

interface Searched {
  readonly coverage: Coverage
  /** Only those that bear on something that is missing. */
  readonly doubts: readonly Doubt[]
  readonly runs: number
}

/** So many steps go to decisions that lead to nothing open, for the faults that only some routes meet. */
const SPARE_STEPS = 3000
/** In a smaller workflow, flipping one decision at a time is quick enough, and gives routes that differ in one thing. */
export const MANY_NODES = 40
/** What starting a run costs, in steps. */
const OVERHEAD = 5
/** How many characters of a state key cost as much as a step. */
const CHARACTERS_A_STEP = 200
/** The share of the budget for which the fields that the workflow writes stay out of the input. */
const FIRST_SHARE = 0.7

/** The calls after which a run might have gone another way for a reason that is none of its decisions. */
function listBlindSpots({ calls, end, cut }: TracedRun): [TraceEntry, Doubt['reason']][] {
  // How far a run gets within a limit depends on all of its way.
  const isLimited = cut || end.error === 'MAX_STEPS' || end.error === 'LIMIT_EXCEEDED'
  if (isLimited) return calls.slice(0, 1).map((call) => [call, 'limit'])
  const hidden = calls.filter(
    ({ node, request }) => request?.kind === 'cache' || (node.executor.children && node.onError.length > 0),
  )
  const isStuck = end.status === 'waiting' || ['MAX_DEPTH', 'TYPE_MISMATCH', 'INPUT_MISSING'].includes(end.error ?? '')
  return [...hidden, ...(isStuck ? calls.slice(-1) : [])].map((call) => [call, 'values'])
}

const isOpenField = (field: Field | undefined): boolean => field !== undefined && !field.private

function firstInput({ inputs, schema }: Graph, fixedInput: State): State {
  const sampleOf = (key: string): Json =>
    listSamples(shapeOfField(fieldOf(schema, key) ?? ANY_FIELD), `some ${key}`)[0] ?? null
  return { ...Object.fromEntries(inputs.map((key) => [key, sampleOf(key)])), ...fixedInput }
}

/** `seeds` are runs to go on from, beside the search's own first one. */
export function search(
  program: Program,
  allGoals: Goals,
  fixedInput: State,
  bounds: Bounds,
  seeds: readonly TracedRun[] = [],
): Searched {
  const { graph } = program
  const trace = createTracer(program, bounds)
  const toStateKey = createStateKeyer(graph, allGoals)
  const coverage = createCoverage(allGoals)
  let [spent, runs] = [0, 0]

  function run(setup: Setup): TracedRun {
    const traced = trace(setup)
    runs++
    spent += traced.calls.length + OVERHEAD
    return traced
  }
  const first = run({ input: firstInput(graph, fixedInput) })

  /**
   * One search, in which the input may set the fields that are free. Gives the calls past which it may have missed
   * something, each with the reason.
   */
  function sweep(isFree: (key: string) => boolean, budget: number): [TraceEntry, Doubt['reason']][] {
    const mayGoOn = (): boolean => spent < budget && bounds.hasTime?.() !== false
    const worklist = createWorklist(coverage)
    const stateKeys = new Set<string>()
    const unsure: [TraceEntry, Doubt['reason']][] = []
    const context: SearchContext = {
      graph,
      unsolved: new Map(),
      attempt: (setup) => (mayGoOn() ? run(setup) : undefined),
      found(traced, from) {
        if ((!coverage.add(traced) && from === undefined) || bounds.hasTime?.() === false) return
        const provenance = trackProvenance(graph, traced, isFree)
        worklist.add({ traced, provenance, decisions: listDecisions(traced, provenance) }, from ?? 0)
        for (const spot of listBlindSpots(traced)) unsure.push(spot)
      },
    }
    for (let traced = first, isNew = graph.nodes.size > MANY_NODES && coverage.add(first); isNew && mayGoOn();) {
      const setup = flipTogether(graph, traced, listDecisions(traced, trackProvenance(graph, traced, isFree)), coverage)
      isNew = setup !== undefined && coverage.add((traced = run(setup)))
    }
    for (const traced of [first, ...seeds.filter(({ calls }) => calls.length <= bounds.maxSteps)])
      context.found(traced, 0)
    for (let spare = SPARE_STEPS, item; mayGoOn() && (item = worklist.take(spare > 0));) {
      const { analysed, decision } = item
      const [before, isSpare] = [spent, !coverage.leadsOn(decision.call)]
      const stateKey = toStateKey(analysed, decision)
      spent += 1 + stateKey.length / CHARACTERS_A_STEP
      if (stateKeys.size < stateKeys.add(stateKey).size) {
        worklist.flipped(item)
        const isSettled = flipDecision(context, analysed, decision)
        if (!mayGoOn()) unsure.push([decision.call, 'budget'])
        else if (!isSettled) unsure.push([decision.call, 'values'])
      }
      if (isSpare) spare -= spent - before
    }
    for (const { decision } of worklist.left()) unsure.push([decision.call, 'budget'])
    return unsure
  }

  const isSettable = (key: string): boolean =>
    !isReserved(key) && !Object.hasOwn(fixedInput, key) && isOpenField(fieldOf(graph.schema, key))
  const written = new Set([...graph.nodes.values()].flatMap(({ facts }) => facts.writes.map(({ key }) => key)))
  for (const key of graph.inputs) written.delete(key)

  // A caller may set any field, but seldom sets one that the workflow writes itself. So those are tried last.
  const share = written.size > 0 ? FIRST_SHARE : 1
  let unsure = sweep((key) => isSettable(key) && !written.has(key), bounds.budget * share)
  if (written.size > 0 && coverage.missing().length > 0) unsure = sweep(isSettable, bounds.budget)

  const bears = leadsToAny(allGoals, coverage.missing())
  const doubts = new Map<string, Doubt>(allGoals.partial ? [['budget', { reason: 'budget' }]] : [])
  for (const [call, reason] of unsure.filter(([call]) => bears(call))) {
    const { name } = call
    if (reason !== 'values') doubts.set(reason, { reason })
    else
      doubts.set(`at ${name}`, { reason: isInvariantName(name) ? 'invariant' : reason, node: showInvariantName(name) })
  }
  // Routes cover edges, not values, so only `verify` can say that an invariant holds.
  for (const { node } of coverage.missing().filter(({ kind }) => kind === 'breach'))
    doubts.set(`at ${node}`, { reason: 'invariant', node: showInvariantName(node) })
  return { coverage, doubts: [...doubts.values()], runs }
}
