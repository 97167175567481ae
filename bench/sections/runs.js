// The same three workflows on each runtime, none with a checkpointer. Each counts to `n`, which is checked.
import '../langgraph/offline.js'
import { setMaxListeners } from 'node:events'
import { Annotation, END, START, StateGraph } from '@langchain/langgraph'
import { assign, createMachine, initialTransition, transition } from 'xstate'
import { begin, load, orThrow, start, step } from '../../dist/api/index.js'
import { countingTo } from '../workloads/loop.js'
import { awaiting, expectEqual, race, ratioOf } from '../measure.js'

const SIZE = 1000

// LangGraph listens for an abort once for each node of a step, which Node would warn of.
setMaxListeners(0)

const ids = Array.from({ length: SIZE }, (_, index) => `n${index}`)

const native = (nodes, more) =>
  orThrow(load({ stepfold: 1, state: { n: { type: 'integer', reducer: 'add', default: 0 } }, nodes, ...more }))
const count = (id, next) => ({ id, type: 'set_state', key: 'n', value: 1, next })

function langGraph(wire) {
  const graph = new StateGraph(Annotation.Root({ n: Annotation({ reducer: (a, b) => a + b, default: () => 0 }) }))
  wire(graph, (id) => graph.addNode(id, () => ({ n: 1 })))
  const compiled = graph.compile()
  return async () => (await compiled.invoke({}, { recursionLimit: SIZE + 10 })).n
}

const increment = assign({ n: ({ context }) => context.n + 1 })
const machine = (initial, states) =>
  createMachine({ initial, context: { n: 0 }, states: { ...states, end: { type: 'final' } } })
const NEXT = { type: 'next' }

function drive(logic) {
  let [snapshot] = initialTransition(logic)
  while (snapshot.status === 'active') [snapshot] = transition(logic, snapshot, NEXT)
  return snapshot.context.n
}

// A pass of the loop is two steps for stepfold, and one for the others, whose test is on an edge.
const SHAPES = {
  loop: {
    program: native([count('up', 'again'), countingTo(SIZE, 'up')]),
    graph: (graph, add) =>
      add('up')
        .addEdge(START, 'up')
        .addConditionalEdges('up', ({ n }) => (n >= SIZE ? END : 'up')),
    logic: machine('up', {
      up: {
        on: {
          next: [
            { guard: ({ context }) => context.n + 1 >= SIZE, target: 'end', actions: increment },
            { actions: increment },
          ],
        },
      },
    }),
  },
  chain: {
    program: native(ids.map((id, index) => count(id, ids[index + 1]))),
    graph: (graph, add) => ids.forEach((id, index) => add(id).addEdge(ids[index - 1] ?? START, id)),
    logic: machine(
      ids[0],
      Object.fromEntries(
        ids.map((id, index) => [id, { on: { next: { target: ids[index + 1] ?? 'end', actions: increment } } }]),
      ),
    ),
  },
  'fan-out': {
    program: native(
      ids.map((id) => count(id)),
      { start: ids },
    ),
    graph: (graph, add) => ids.forEach((id) => add(id).addEdge(START, id)),
  },
}

async function raceRuns(runs) {
  for (const [name, run] of Object.entries(runs)) expectEqual(name, await run(), SIZE)
  const batches = Object.entries(runs).map(([name, run]) => [name, awaiting(run)])
  return race(Object.fromEntries(batches), { rounds: 5, roundMs: 80 })
}

/** A call for each node. Each gives a run that the caller may keep, as each of XState's does. */
function stepThrough(program) {
  let run = begin(program).right
  while (run.status === 'running') run = step(program, run).right.run
  return run.state.n
}

export async function wholeRuns() {
  const [table, targets] = [{}, []]
  for (const [shape, { program, graph, logic }] of Object.entries(SHAPES)) {
    table[shape] = await raceRuns({
      stepfold: () => start(program).right.state.n,
      'LangGraph.js': langGraph(graph),
      ...(logic && { XState: () => drive(logic) }),
    })
    const work = `${shape} of 1,000: speed over LangGraph.js`
    targets.push({ work, value: ratioOf(table[shape], 'LangGraph.js'), atLeast: 300 })
  }
  const { program, logic } = SHAPES.chain
  table['chain, step by step'] = await raceRuns({ stepfold: () => stepThrough(program), XState: () => drive(logic) })
  return { tables: { 'whole run, µs': table }, targets }
}
