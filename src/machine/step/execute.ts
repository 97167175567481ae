// One call of a node's executor.
import * as E from 'fp-ts/lib/Either.js'
import { fail } from '../../value/fault.js'
import { type JsonList, type JsonObject, quote, quoteAll } from '../../value/json.js'
import type { Answer, Failure, Outcome, Request, Result, Snapshot } from '../model/executor.js'
import type { CoreNode, Executor } from '../model/graph.js'
import { fullName } from './context.js'

/** A task that can go on, with what it goes on from. `hook` names the executor's function for that. */
export type DueTask = { readonly memory: JsonObject } & (
  | { readonly hook: 'run' }
  | { readonly hook: 'receive'; readonly answer: Answer; readonly request: Request }
  | { readonly hook: 'gather'; readonly results: JsonList }
  | { readonly hook: 'recover'; readonly failure: Failure }
)

export function callExecutor(executor: Executor, snapshot: Snapshot, task: DueTask): Result {
  const { run, receive, children, recover } = executor
  switch (task.hook) {
    case 'run':
      return run(snapshot)
    case 'receive':
      return receive ? receive(snapshot, task.answer, task.request, task.memory) : lacks('asks', 'receive')
    case 'gather':
      return children ? children.gather(snapshot, task.results, task.memory) : lacks('spawns', 'children')
    case 'recover':
      return recover ? recover(snapshot, task.failure, task.memory) : E.left(task.failure)
  }
}

const lacks = (does: string, member: string): Result => fail('NODE_INVALID', `A node that ${does} needs \`${member}\`.`)

/** Passes an outcome that the machine can carry out. */
function validateOutcome(node: CoreNode, snapshot: Snapshot, outcome: Outcome): Result {
  switch (outcome.kind) {
    case 'done': {
      const { label, caught } = outcome
      if (caught || (label === undefined ? node.labels.size === 0 : node.labels.has(label))) return E.right(outcome)
      const chose = `${quote(fullName(snapshot, node))} chose ${label === undefined ? 'no label' : quote(label)}`
      return fail('NO_ROUTE', `${chose}, but has edges only for ${quoteAll(node.labels.keys())}.`)
    }
    case 'ask':
      if (!node.executor.receive) return lacks('asks', 'receive')
      if (node.executor.asks?.includes(outcome.request.kind) !== false) return E.right(outcome)
      return fail('NODE_INVALID', `The node asks for ${quote(outcome.request.kind)}, which is not in its \`asks\`.`)
    case 'spawn': {
      if (!node.executor.children) return lacks('spawns', 'children')
      const [count, most] = [outcome.items.length, snapshot.limits.max_items]
      return count <= most ? E.right(outcome) : fail('MAX_ITEMS', `There are ${count} items; the limit is ${most}.`)
    }
  }
}

/** Says which node is at fault, unless one beneath it already is. */
export const withNodeName = (node: CoreNode, snapshot: Snapshot, failure: Failure): Failure =>
  failure.node === undefined ? Object.assign({}, failure, { node: fullName(snapshot, node) }) : failure

/** What a node does next: it is done, asks the outside, or spawns children. */
export function execute(node: CoreNode, snapshot: Snapshot, task: DueTask): Result {
  const outcome = callExecutor(node.executor, snapshot, task)
  const result = E.isLeft(outcome) ? outcome : validateOutcome(node, snapshot, outcome.right)
  return E.isLeft(result) ? E.left(withNodeName(node, snapshot, result.left)) : result
}
