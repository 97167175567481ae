// Nodes that run another workflow. A child gets only its `input`, and gives back only its `result`.
import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import type { Term } from '../../analysis/facts.js'
import { type Snapshot, spawn } from '../../machine/model/executor.js'
import type { ChildSpec } from '../../machine/model/graph.js'
import { tooLarge } from '../../machine/step/children.js'
import { fieldOf, isReserved, type State } from '../../state/field.js'
import { whyNoInput } from '../../state/input.js'
import * as C from '../../value/codec.js'
import { fail, type Fault, flatMap } from '../../value/fault.js'
import {
  describe,
  isList,
  isObject,
  type Json,
  type JsonList,
  type JsonObject,
  type MaybeJson,
  pickKeys,
  quote,
} from '../../value/json.js'
import { freezeAndMeasure } from '../../value/measure.js'
import { answered } from '../compile/request-node.js'
import {
  always,
  andThen,
  type ChildWorkflow,
  defineNode,
  type Evaluate,
  type NodeContext,
  type NodeExecutor,
} from '../define.js'

const Call = C.shape({ workflow: C.either(C.name, C.object) }, { input: C.either(C.object, C.text), result: C.json })

/** How a node goes over its children. */
interface ChildIteration {
  readonly items: Evaluate<JsonList>
  readonly over?: Term
  readonly concurrency?: number
  /** The fields that each child is given beside its `input`. */
  readonly given: readonly string[]
  readonly givenFor: (item: Json, index: number) => JsonObject
  readonly answer: (results: JsonList, snapshot: Snapshot) => E.Either<Fault, Json>
}

function checkInput(input: JsonObject, child: ChildWorkflow, given: readonly string[], context: NodeContext): void {
  for (const key of Object.keys(input)) {
    const unwritable = whyNoInput(child.schema, key)
    if (unwritable) context.report('FIELD_UNKNOWN', `In the child: ${unwritable}`, ['input', key])
  }
  for (const key of child.inputs)
    if (!Object.hasOwn(input, key) && !given.includes(key))
      context.report(
        'INPUT_MISSING',
        `The child needs the input ${quote(key)}, so this node will fail. Add it to "input".`,
        ['input'],
        'warning',
      )
}

/** Whether a value has the lists and objects that `result` spells out, at any depth. */
function hasShape(value: MaybeJson, result: MaybeJson): boolean {
  if (typeof result !== 'object' || result === null) return true
  const [members, own] = [
    Object.entries<Json>(result as JsonObject),
    new Map(Object.entries((value ?? {}) as JsonObject)),
  ]
  return own.size === members.length && members.every(([key, inner]) => own.has(key) && hasShape(own.get(key), inner))
}

/** A result that is the child's state is renamed as one. Another must have the shape that `result` now gives. */
const renameResults =
  (result: MaybeJson, { schema }: ChildWorkflow): ChildSpec['rename'] =>
  (data, _, moveState) => {
    if (result !== undefined) return data.results.every((old) => hasShape(old, result)) ? data : undefined
    const results = data.results.map((old) => (isObject(old) ? moveState(old) : old))
    return results.every((moved) => Object.keys(moved ?? {}).every((key) => fieldOf(schema, key)))
      ? { ...data, results }
      : undefined
  }

function compileChildren(
  { workflow, input = {}, result }: C.TypeOf<typeof Call>,
  iteration: ChildIteration,
  context: NodeContext,
): NodeExecutor {
  const child = context.workflow(workflow, ['workflow'], iteration.given)
  const readInput = context.value(input, ['input'], { locals: iteration.given })
  if (!child) return { run: () => fail('WORKFLOW_INVALID', 'The child workflow could not be loaded.') }
  if (isObject(input)) checkInput(input, child, iteration.given, context)
  const readResult = result === undefined ? undefined : child.readers.value(result, ['result'])
  context.expects({ child: { over: iteration.over, input: readInput.term, result: readResult?.term } })

  function inputFor(snapshot: Snapshot, item: Json, index: number): E.Either<Fault, State> {
    const given = iteration.givenFor(item, index)
    const value = readInput(snapshot, given)
    if (E.isLeft(value)) return value
    return isObject(value.right)
      ? E.right({ ...given, ...value.right })
      : fail('TYPE_MISMATCH', `"input" must be an object of fields; found ${describe(value.right)}.`)
  }

  const children: ChildSpec = {
    graph: child.graph,
    enter(snapshot, item, index) {
      const given = inputFor(snapshot, item, index)
      const state = E.isLeft(given) ? given : child.graph().prepare(given.right)
      return E.isLeft(state) ? state : E.right({ state: state.right })
    },
    leave: readResult ?? (({ state }) => E.right(pickKeys(state, (key) => !isReserved(key)))),
    gather: (snapshot, results) =>
      pipe(
        iteration.answer(results, snapshot),
        flatMap((answer) => answered({ answer })),
      ),
    rename: renameResults(result, child),
  }
  const inputs = andThen(iteration.items, (items, snapshot) =>
    E.traverseArrayWithIndex((index, item: Json) => inputFor(snapshot, item, index))(items),
  )
  return {
    children,
    run: andThen(iteration.items, (items) => spawn(items, iteration.concurrency)),
    question: andThen(inputs, (all) => E.right({ definition: context.fingerprint(), inputs: all })),
  }
}

export const call = defineNode({
  settings: Call,
  effect: 'computes',
  output: () => 'child_output',
  compile: (settings, context) =>
    compileChildren(
      settings,
      { items: always([null]), given: [], givenFor: () => ({}), answer: ([only = null]) => E.right(only) },
      context,
    ),
})

export const map = defineNode({
  settings: C.shape({ ...Call.required, over: C.text }, { ...Call.optional, concurrency: C.integer(1) }),
  effect: 'computes',
  output: () => 'map_results',
  compile(settings, context) {
    const over = context.path(settings.over, ['over'])
    const items = andThen(over, (found) =>
      isList(found)
        ? E.right(found)
        : fail('TYPE_MISMATCH', `${quote(settings.over)} must be a list to map over; found ${describe(found)}.`),
    )
    context.expects({ answer: { kind: 'unknown', type: 'list' } })
    const { concurrency } = settings
    const iteration: ChildIteration = {
      items,
      over: over.term,
      concurrency,
      given: ['item', 'index'],
      givenFor: (item, index) => ({ item, index }),
      answer: (results, { limits }) =>
        freezeAndMeasure(results).size > limits.max_value_size ? tooLarge(limits.max_value_size) : E.right(results),
    }
    return compileChildren(settings, iteration, context)
  },
})
