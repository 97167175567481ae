// Symbolic execution of a program. Runs that come to the same position are merged, so the formulas grow with the size
// of the workflow and not with its number of paths.
import type { Term } from '../../analysis/facts.js'
import { lookupsIn } from '../../analysis/terms.js'
import type { Graph, Program } from '../../machine/model/graph.js'
import { isAlwaysDue } from '../../machine/step/invariants.js'
import { DEFAULT_LIMITS } from '../../machine/model/limits.js'
import { addTo } from '../../value/lists.js'
import { memoise } from '../values/value.js'
import { createIds, type RunFrame } from './children.js'
import type { Bounds, Encoding, Execution } from './context.js'
import { buildControlGraph, type ControlGraph, type Cycle, type Position } from './control-graph.js'
import { firstFault, type SymbolicFault } from './faults.js'
import { enterWithAnyInput } from './fields.js'
import { mergePaths, NO_COUNT, type Path, STEPS } from './state.js'
import { enforce, takeStep } from './step.js'
import { summariseCycle } from './summary.js'

function createFrameRunner(controlOf: (graph: Graph) => ControlGraph): RunFrame {
  return function runFrame(frame, entry) {
    const { bounds, mayGoOn } = frame.execution
    const control = controlOf(frame.graph)
    const arrivals = new Map([[control.start, [enforce(frame, entry, isAlwaysDue)]]])
    const faults: SymbolicFault[] = []
    let done: Path | undefined

    function takeArrivals(position: Position): Path | undefined {
      const path = mergePaths(arrivals.get(position) ?? [])
      arrivals.delete(position)
      return path
    }

    function advance(position: Position, path: Path | undefined): void {
      if (!path || !mayGoOn(position.active.length)) return
      if (position.active.length === 0) return void (done = enforce(frame, path, ({ atEnd }) => atEnd === true))
      const { next, fault } = takeStep(frame, control, position, path, runFrame)
      for (const [to, onward] of next) addTo(arrivals, to, onward)
      if (frame.isGuarded) faults.push(fault)
    }

    function runCycle(cycle: Cycle): void {
      function takePass(from: Path | undefined): Path | undefined {
        advance(cycle.head, from)
        cycle.body.forEach(run)
        return takeArrivals(cycle.head)
      }
      let again = takePass(takeArrivals(cycle.head))
      for (let pass = 1; again && pass < bounds.passes; pass++) again = takePass(again)
      if (again && mayGoOn(1)) summariseCycle(frame, cycle, again, takePass)
    }

    const run = (part: Position | Cycle): void => ('head' in part ? runCycle(part) : advance(part, takeArrivals(part)))
    control.order.forEach(run)
    return { done, fault: firstFault(faults) }
  }
}

/** Each graph of a program, with the full name of the first node that runs it. */
export function listGraphs(main: Graph): Map<Graph, string | undefined> {
  const graphs = new Map<Graph, string | undefined>([[main, undefined]])
  for (const [graph, caller] of graphs)
    for (const { id, executor } of graph.nodes.values()) {
      const child = executor.children?.graph()
      if (child && !graphs.has(child)) graphs.set(child, caller === undefined ? id : `${caller}/${id}`)
    }
  return graphs
}

function readsSteps({ nodes, invariants }: Graph): boolean {
  const facts = [...nodes.values()].map((node) => node.facts)
  const terms: (Term | undefined)[] = [
    ...[...facts, ...invariants].flatMap(({ tests }) => tests.flatMap(({ subject, value }) => [subject, value])),
    ...facts.flatMap(({ writes, answer, child }) => [
      ...writes.map(({ term }) => term),
      answer,
      child?.over,
      child?.input,
      child?.result,
    ]),
  ]
  return terms.some((term) => term && lookupsIn(term).some(({ path }) => path[0]?.key === STEPS))
}

/** Gives `undefined` if `mayGoOn` stopped it. The program must be of the native dialect. */
export function encodeRuns(
  { graph, limits }: Program,
  bounds: Bounds,
  mayGoOn: Execution['mayGoOn'],
): Encoding | undefined {
  let isWhole = true
  const encoding: Encoding = {
    breaches: new Map(),
    lost: [],
    input: new Map(),
    questions: [],
    approximations: [],
    conjectures: [],
  }
  const execution: Execution = {
    limits,
    bounds,
    countsSteps: limits.max_steps < DEFAULT_LIMITS.max_steps || [...listGraphs(graph).keys()].some(readsSteps),
    mayGoOn: (work) => (isWhole &&= mayGoOn(work)),
    encoding,
  }
  const runFrame = createFrameRunner(memoise((one: Graph) => buildControlGraph(one, execution)))
  const root = { execution, graph, prefix: '', items: [], callers: [], summarised: [], isGuarded: false }
  runFrame({ ...root, stepsBefore: NO_COUNT, ids: createIds() }, enterWithAnyInput(graph, execution, encoding.input))
  return isWhole ? encoding : undefined
}
