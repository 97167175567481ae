// What a node's function does: from a snapshot to its writes and label.
import { Annotation, Send, START, StateGraph } from '@langchain/langgraph'
import { snapshotOf } from './borrowed.js'
import { Declined, errorOf, LIMITS, orThrow, RESERVED, throwFirst } from './faults.js'
import { getOwn, summariseRequest } from './internals.js'

/** LangGraph has no loop node. As is usual there, the passes are counted in the state. */
export const COUNTS = '__loop_passes'

const loop =
  ({ node: { id, max_steps = 10, next }, body }) =>
  (snapshot) => {
    const count = (getOwn(snapshot.state[COUNTS] ?? {}, id) ?? 0) + 1
    const label = orThrow(body.holds(snapshot)) ? 'exit' : count <= max_steps ? 'continue' : 'exhausted'
    if (!Object.hasOwn(next, label)) throw errorOf({ code: 'MAX_LOOP_ITERATIONS', message: `"${id}" is exhausted.` })
    const writes = [
      { key: '__loop_iterations', value: { [id]: count } },
      { key: COUNTS, value: { [id]: label === 'continue' ? count : 0 } },
    ]
    return { writes, label }
  }

/** A person is asked by an interrupt. A model or a tool is awaited. A timer passes at once. */
const plain =
  ({ body, name, place, world: { host } }) =>
  async (snapshot, { signal }) => {
    const outcome = orThrow(body.run(snapshot))
    if (outcome.kind === 'done') return outcome
    const { request } = outcome
    const asked = { name, place, gist: summariseRequest(request), refuses: (answer) => body.refuse(answer, request) }
    const answer =
      request.kind === 'timer'
        ? { ok: null }
        : request.kind === 'human'
          ? host.pause(asked)
          : await host.call(asked, signal)
    return orThrow(body.receive(snapshot, answer, request, {}))
  }

async function runChild({ node, body, name, place, depth, world }, snapshot, item, index) {
  const { state } = orThrow(body.children.enter(snapshot, item, index))
  const given = node.type === 'map' ? ['item', 'index'] : []
  const frame = { prefix: `${name}/`, place: [...place, index], depth: depth + 1, given }
  const { graph, channels } = world.compile(node.workflow, state, frame)
  // A subgraph would inherit the map's own bound on concurrency.
  const values = await graph
    .invoke(channels.input(state), { recursionLimit: world.maxSteps, maxConcurrency: Infinity })
    .catch(throwFirst)
  const ended = Object.defineProperty(snapshotOf(channels.read(values ?? {})), 'step', {
    get() {
      throw new Declined(RESERVED)
    },
  })
  return orThrow(body.children.leave(ended))
}

const call = (site) => async (snapshot) =>
  orThrow(site.body.children.gather(snapshot, [await runChild(site, snapshot, null, 0)], {}))

const Results = Annotation.Root({ results: Annotation({ reducer: (a, b) => a.concat(b), default: () => [] }) })
const MOST_ITEMS = 1000

/** A subgraph that sends each item to one node, so that the map is one step of its own graph. */
const map = (site) => async (snapshot) => {
  const { items, concurrency } = orThrow(site.body.run(snapshot))
  if (items.length > MOST_ITEMS) throw new Declined(LIMITS)
  const gathered = await new StateGraph(Results)
    .addNode('item', async ({ index }) => ({ results: [await runChild(site, snapshot, items[index], index)] }))
    .addConditionalEdges(START, () => items.map((_, index) => new Send('item', { index })), ['item'])
    .compile()
    .invoke({}, { maxConcurrency: concurrency ?? Infinity, recursionLimit: 2 })
    .catch(throwFirst)
  return orThrow(site.body.children.gather(snapshot, gathered?.results ?? [], {}))
}

export const actionOf = (site) => (({ loop, call, map })[site.node.type] ?? plain)(site)
