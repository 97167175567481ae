// From a valid canvas to the core graph.
import * as E from 'fp-ts/lib/Either.js'
import type { ReadFact } from '../../analysis/facts.js'
import type { Wiring } from '../../graph/wiring.js'
import type { Failure } from '../../machine/model/executor.js'
import type { CoreNode, Executor, Graph } from '../../machine/model/graph.js'
import { LOOP_COUNTS } from '../../nodes/types/loop.js'
import type { Report } from '../native/report.js'
import { inToolMode } from './bindings.js'
import { type Canvas, isBinding, type NodeType, settingPath, type StudioNode } from './document.js'
import { condition, loop, loopCountKey, switchNode } from './nodes/branch.js'
import { runWorkflow } from './nodes/child.js'
import type { Context, Kind, LoweringContext } from './nodes/define.js'
import { fork, join } from './nodes/fork.js'
import { human } from './nodes/human.js'
import { agent, intentClassifier, llm } from './nodes/model.js'
import { rag } from './nodes/rag.js'
import { delay, setState, start, stop } from './nodes/state.js'
import { invoke, mcp, tool } from './nodes/tool.js'
import { noteKinds } from './notes.js'
import { createSchedule } from './schedule.js'
import { CHOICES, listHandles, takenFrom, targetOn } from './wiring.js'

const KINDS: Readonly<Record<NodeType, Kind>> = {
  start,
  stop,
  set_state: setState,
  condition,
  switch: switchNode,
  loop,
  fork,
  join,
  delay,
  human,
  llm,
  agent,
  intent_classifier: intentClassifier,
  rag,
  tool,
  mcp,
  invoke,
  run_workflow: runWorkflow,
}

/** A graph with no nodes, and all that Studio's graphs have in common. */
export const EMPTY_GRAPH: Graph = {
  nodes: new Map(),
  start: [],
  schema: { fields: new Map([[LOOP_COUNTS, { type: 'any', reducer: 'merge' }]]), open: true },
  inputs: [],
  prepare: (input) => E.right(Object.hasOwn(input, 'input') ? input : { ...input, input: '' }),
  schedule: createSchedule(new Map()),
  invariants: [],
  failFast: true,
  notes: [],
  fieldsNamedAfter: (id) => [loopCountKey(id)],
}

/** The nodes that are steps: not the start, unless an edge leads back to it, nor those that are only offered as tools. */
function listSteps({ nodes, edges }: Canvas): StudioNode[] {
  const entered = new Set(edges.filter((edge) => !isBinding(edge)).map(({ target }) => target))
  const offered = new Set(edges.filter(isBinding).map(({ source }) => source))
  return [...nodes.values()].filter(
    (node) => entered.has(node.id) || !(node.type === 'start' || offered.has(node.id) || inToolMode(node)),
  )
}

/** A fork's `next` has its branches as well as its join, for the analyses. The schedule leaves them out. */
function buildWiring(node: StudioNode, entryOf: LoweringContext['entryOf']): Wiring {
  const { id, type } = node
  const taken = takenFrom(node).map(({ handle, target }) => [handle, [entryOf(target)]] as const)
  if (type !== 'condition' && type !== 'loop' && !CHOICES[type])
    return { id, next: [...new Set(taken.flatMap(([, target]) => target))], labels: new Map(), onError: [] }
  const labels = new Map<string, readonly string[]>([
    ...listHandles(node).map((handle) => [handle, []] as const),
    ...taken,
  ])
  return { id, next: [], labels, onError: [], ...(type === 'loop' && { repeats: 'continue' }) }
}

/** The faults of a prelude are those of the node that it serves. */
const onBehalfOf = (id: string, run: Executor['run']): Executor => ({
  run: (snapshot) => E.mapLeft((failure: Failure) => ({ ...failure, node: snapshot.prefix + id }))(run(snapshot)),
})

function lowerNode(node: StudioNode, lowering: LoweringContext, report: Report): CoreNode[] {
  const { id, type, at } = node
  const reads: ReadFact[] = []
  const warn: Context['warn'] = (code, message, setting, span) =>
    report(code, message, setting.length === 0 ? at : settingPath(node, ...setting), {
      severity: 'warning',
      node: id,
      span,
    })
  const { executor, prelude, ...known } = KINDS[type]({ ...lowering, node, reads, warn })
  const bare = { type, at, reads: [], writes: [], tests: [] }
  const main = { ...buildWiring(node, lowering.entryOf), name: id, executor, facts: { ...bare, reads, ...known } }
  const entry = lowering.entryOf(id)
  if (entry === id) return [main]
  const before = onBehalfOf(id, prelude ?? executor.run)
  return [{ id: entry, name: null, next: [id], labels: new Map(), onError: [], executor: before, facts: bare }, main]
}

/** Where each node begins: a loop and a person at a nameless node of their own, whose id no other has. */
function nameEntries({ nodes }: Canvas): Map<string, string> {
  let ending = '~0'
  const endings = new Set([...nodes.keys()].map((id) => id.slice(id.lastIndexOf('~'))))
  for (let count = 1; endings.has(ending); count++) ending = `~${count}`
  return new Map(
    [...nodes.values()].map(({ id, type }) => [id, type === 'loop' || type === 'human' ? id + ending : id]),
  )
}

export function lower(around: Omit<LoweringContext, 'entryOf'>, report: Report): Graph {
  const { canvas } = around
  const entries = nameEntries(canvas)
  const entryOf = (id: string): string => entries.get(id) ?? id
  const lowering = { ...around, entryOf }
  const nodes = listSteps(canvas).flatMap((node) => lowerNode(node, lowering, report))
  const byId = new Map(nodes.map((node) => [node.id, node]))
  const first = [...canvas.nodes.values()].flatMap((node) => (node.type === 'start' && targetOn(node, 'default')) || [])
  return {
    ...EMPTY_GRAPH,
    nodes: byId,
    start: first.map(entryOf),
    notes: noteKinds((id) => byId.has(id)),
    schedule: createSchedule(new Map([...entries].map(([id, entry]) => [entry, id]))),
  }
}
