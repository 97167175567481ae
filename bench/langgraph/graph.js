// A native document as a compiled StateGraph.
import { Command, START, StateGraph } from '@langchain/langgraph'
import { actionOf, COUNTS } from './actions.js'
import { bodyOf, declaredFields, snapshotOf } from './borrowed.js'
import { channelsOf, VISITS } from './channels.js'
import { joinsOf, listOf, startOf, targetsOf } from './edges.js'
import { errorOf, orThrow } from './faults.js'
import { policiesOf } from './policies.js'
import { ANY_FIELD } from './internals.js'

/** `:` and `|` are reserved in a node's name. The names sort as the ids do, but for those two and `%`. */
const nameOf = (id) => `node.${id.replace(/[%:|]/g, encodeURIComponent)}`

const RECEIPT = 'email_result'

/** LangGraph has no open state, so an open one gets a channel for each key that is given or written. */
function fieldsOf(document, bodies, input, given) {
  const fields = declaredFields(document, given)
  fields.set(COUNTS, { type: 'object', reducer: 'merge' })
  const isSent = bodies.some(({ written }) => written.includes(RECEIPT))
  if (isSent && (fields.get(RECEIPT) ?? ANY_FIELD).reducer === 'replace')
    fields.set(RECEIPT, { ...ANY_FIELD, ...fields.get(RECEIPT), reducer: 'last' })
  if (document.state) return fields
  const caught = document.nodes.filter((node) => node.on_error !== undefined).map(({ id }) => `error_${id}`)
  const keys = [
    ...Object.keys(input),
    ...(document.inputs ?? []),
    ...bodies.flatMap(({ written }) => written),
    ...caught,
  ]
  for (const key of keys) if (!fields.has(key)) fields.set(key, ANY_FIELD)
  return fields
}

function addNode(builder, site, { barriers, deferred }) {
  const { node, body, name, channels } = site
  const self = nameOf(node.id)
  const defer = deferred.has(node.id)
  const ends = targetsOf(node).map(nameOf)
  const snapshot = (values, config) => snapshotOf(channels.read(values), (config?.metadata.langgraph_step ?? 1) - 1)
  const command = (writes, targets) =>
    new Command({ update: [...channels.update(writes), [VISITS, name]], goto: listOf(targets).map(nameOf) })
  function follow(label) {
    if (Object.hasOwn(node.next, label)) return node.next[label]
    throw errorOf({ code: 'NO_ROUTE', message: `No case of "${node.id}" holds.` })
  }

  if (node.type === 'condition' || node.type === 'switch') {
    const route = (values, config) => listOf(follow(orThrow(body.run(snapshot(values, config))).label)).map(nameOf)
    return builder.addNode(self, () => ({ [VISITS]: name }), { defer }).addConditionalEdges(self, route, ends)
  }

  // A node that both writes and chooses returns a Command. One that does not choose has plain edges.
  const chooses = node.type === 'loop' || node.type === 'decide'
  const act = actionOf(site)
  async function action(values, config) {
    const { writes, label } = await act(snapshot(values, config), config)
    return command(writes, chooses ? follow(label) : [])
  }
  builder.addNode(self, action, { defer, ends, ...policiesOf(site, snapshot, command) })
  if (chooses) return
  for (const target of listOf(node.next)) if (!barriers.has(target)) builder.addEdge(self, nameOf(target))
}

/**
 * `frame` says where the graph runs: the `prefix` of its nodes' full names, its `place` in the order of requests, its
 * `depth`, and the fields that it is `given`. `world` is what all the graphs of a run share.
 */
export function compileGraph(document, input, frame, world) {
  const bodies = document.nodes.map(bodyOf)
  const channels = channelsOf(fieldsOf(document, bodies, input, frame.given), document.inputs ?? [])
  const builder = new StateGraph(channels.schemas)
  const joins = joinsOf(document)
  document.nodes.forEach((node, index) => {
    const where = { name: frame.prefix + node.id, place: [...frame.place, index], depth: frame.depth }
    addNode(builder, { node, body: bodies[index], ...where, channels, world }, joins)
  })
  for (const id of startOf(document)) builder.addEdge(START, nameOf(id))
  for (const [id, sources] of joins.barriers) builder.addEdge(sources.map(nameOf), nameOf(id))
  // A subgraph inherits the checkpointer.
  const checkpointer = frame.depth === 0 ? world.checkpointer : undefined
  return { graph: builder.compile({ checkpointer, cache: world.cache }), channels }
}
