// The same three workflows on each runtime, none with a checkpointer. Each counts to `n`, which is checked.
import { setMaxListeners } from 'node:events'
import { Annotation, END, START, StateGraph } from '@langchain/langgraph'
import { assign, createMachine, initialTransition, transition } from 'xstate'
import { begin, load, orThrow, start, step } from '../dist/api/index.js'
import { countingTo } from './loop.js'
import { expectEqual, race, repeating, sink } from './measure.js'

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

const awaiting = (work) => async (times) => {
  for (let done = 0; done < times; done++) sink.total += await work()
}

export async function wholeRuns() {
  const results = {}
  for (const [shape, { program, graph, logic }] of Object.entries(SHAPES)) {
    const runs = {
      stepfold: () => start(program).right.state.n,
      'LangGraph.js': langGraph(graph),
      ...(logic && { XState: () => drive(logic) }),
    }
    for (const [name, run] of Object.entries(runs)) expectEqual(name, await run(), SIZE)
    results[shape] = await race(Object.fromEntries(Object.entries(runs).map(([name, run]) => [name, awaiting(run)])), {
      rounds: 7,
      roundMs: 100,
    })
  }
  return results
}

/** The chain again, a call for each node: each call gives a snapshot that the caller may keep. */
export function singleSteps() {
  const { program, logic } = SHAPES.chain
  function stepping() {
    let run = begin(program).right
    while (run.status === 'running') run = step(program, run).right.run
    return run.state.n
  }
  expectEqual('stepfold', stepping(), SIZE)
  return race({ stepfold: repeating(stepping), XState: repeating(() => drive(logic)) })
}
