// `call` and `map` (spec/children.md). A map's first items are followed exactly, and one more stands for all the rest.
import type { Term } from '../../analysis/facts.js'
import type { CoreNode, Graph } from '../../machine/model/graph.js'
import { isReserved } from '../../state/field.js'
import { getOwn, isObject, quote } from '../../value/json.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { unfold } from '../values/containers.js'
import * as F from '../values/functions.js'
import { evaluate, type Scope } from '../values/terms.js'
import * as V from '../values/value.js'
import type { Value } from '../values/value.js'
import type { Effect } from './answers.js'
import type { FrameContext } from './context.js'
import { catchesFaults } from './control-graph.js'
import { allowFault, faultWhen, firstFault, hasLowLimit, mayBeLarge, mayFail, type SymbolicFault } from './faults.js'
import { anyFieldValue, enterFrame, enterWithAnyInput } from './fields.js'
import { addCounts, createScope, increment, NO_COUNT, type Path, read, STEPS, type SymbolicState } from './state.js'

export type RunFrame = (frame: FrameContext, entry: Path) => { done?: Path; fault: SymbolicFault }

/** One visit to a node that has children. */
export interface Caller {
  readonly frame: FrameContext
  readonly node: CoreNode
  readonly path: Path
  readonly runFrame: RunFrame
}

/** A list that is known to be no longer than this has a child for each item. */
const MOST_CHILDREN = 8

export const createIds = (): FrameContext['ids'] =>
  new Map(
    ['__workflow_run_id', '__studio_thread_id'].map((key) => [
      key,
      V.anyValue(['text'], { obstacle: `it depends on ${key}, which the host chooses. Put that value in the input` }),
    ]),
  )

function createChildFrame({ frame, node, path }: Caller, graph: Graph, index: Expr): FrameContext {
  return {
    ...frame,
    graph,
    prefix: `${frame.prefix}${node.id}/`,
    items: [...frame.items, index],
    callers: [...frame.callers, frame.graph],
    isGuarded: frame.isGuarded || catchesFaults(node),
    stepsBefore: increment(addCounts(frame.stepsBefore, read(path.state, STEPS))),
    // A cached result may come from another run.
    ...(node.facts.settings?.['cache_ttl'] !== undefined && { stepsBefore: NO_COUNT, ids: createIds() }),
  }
}

/** Tests a child's invariants for any call at all, unless a frame above is already doing so. */
function summariseCall(caller: Caller, graph: Graph, enter: () => Path, used: Expr): void {
  if (caller.frame.summarised.includes(graph)) return
  const child = { ...createChildFrame(caller, graph, S.ZERO), summarised: [...caller.frame.summarised, graph] }
  const { when, state } = enter()
  caller.runFrame(child, { when: S.and(used, when), state })
}

/** A user's node may start its children on any state. */
export function summariseUsersChildren(caller: Caller, obstacle: string): void {
  const graph = caller.node.executor.children?.graph()
  const initial = V.memoise<string, Value>(() => anyFieldValue({ type: 'any', reducer: 'replace' }, obstacle))
  const enter = (): Path => ({ when: S.TRUE, state: { written: new Map(), initial } })
  if (graph) summariseCall(caller, graph, enter, S.and(caller.path.when, S.variable('Bool', { obstacle })))
}

/** The state less its reserved keys. The order of its fields is not specified, so it is no constant. */
function toObject(state: SymbolicState): Value {
  const present = [...state.written].flatMap(([key, value]) => (isReserved(key) ? [] : [S.not(V.is(value, 'missing'))]))
  const axioms = (term: Expr): Expr[] => [F.hasKind(term, 'object'), S.lte(S.count(present), F.sizeOf(term))]
  return { ...V.anyValue(['object'], { axioms }), member: (key) => (isReserved(key) ? V.MISSING : read(state, key)) }
}

export const allowLimit = ({ frame, node }: Pick<Caller, 'frame' | 'node'>): SymbolicFault =>
  allowFault(
    frame,
    `${quote(frame.prefix + node.id)} may fail on a value that is too large, or in a filter, and on_error would catch that. Make the rule hold on that way too`,
  )

function runRecursively(caller: Caller, graph: Graph, when: Expr): Effect {
  const { execution, prefix } = caller.frame
  const obstacle = `${quote(prefix + caller.node.id)} is in a workflow that calls itself, to any depth. Lower limits.max_depth, or test the result in a condition`
  execution.encoding.approximations.push({ used: when, obstacle, isBound: true })
  summariseCall(caller, graph, () => enterWithAnyInput(graph, execution), when)
  const fault = faultWhen(S.variable('Bool'))
  return { succeeds: S.not(fault.when), answer: V.anyValue(), fault }
}

/** Runs one child, in the runs for which `when` holds. */
function runChild(caller: Caller, graph: Graph, when: Expr, index: Expr, locals: Record<string, Value>): Effect {
  const { frame, node, path } = caller
  const { execution } = frame
  const child = createChildFrame(caller, graph, index)
  const repeats = child.callers.filter((above) => above === graph).length
  if (child.callers.length > execution.limits.max_depth)
    return { succeeds: S.FALSE, answer: V.NULL, fault: faultWhen(S.TRUE, 'MAX_DEPTH') }
  if (repeats > execution.bounds.items || frame.summarised.includes(graph)) return runRecursively(caller, graph, when)

  const { input: inputTerm, result: resultTerm } = node.facts.child ?? {
    input: { kind: 'unknown', type: 'any' } satisfies Term,
  }
  const scope = createScope(frame, path.state, node.id, locals)
  const input = evaluate(inputTerm, scope)
  const given = V.memoise((key: string) => {
    const [member, local] = [V.getMember(input, key), getOwn(locals, key)]
    return local ? V.choose(V.is(member, 'missing'), local, member) : member
  })
  const entry = enterFrame(graph, given, execution)
  const accepted = S.and(V.is(input, 'object'), entry.when)
  const faults = [faultWhen(S.not(accepted))]
  // An input that is not written out may have a key that the child refuses. A summary may stand for a deeper frame.
  const mayBeRefused = !isObject(node.facts.settings?.['input'] ?? {}) || frame.summarised.length > 0
  if (child.isGuarded && (mayBeRefused || hasLowLimit(frame) || mayFail(inputTerm, scope)))
    faults.unshift(allowLimit(caller))

  const started = S.not(S.some(faults.map((fault) => fault.when)))
  const { done, fault } = caller.runFrame(child, { when: S.and(when, started), state: entry.state })
  faults.push(fault)
  if (!done) return { succeeds: S.FALSE, answer: V.NULL, fault: firstFault(faults) }
  const atEnd: Scope = createScope(child, done.state, node.id)
  const late = child.isGuarded && resultTerm && mayFail(resultTerm, atEnd) ? allowLimit(caller) : faultWhen(S.FALSE)
  return {
    succeeds: S.and(done.when, S.not(late.when)),
    answer: resultTerm ? V.orNull(evaluate(resultTerm, atEnd)) : toObject(done.state),
    fault: firstFault([...faults, late]),
  }
}

function runMap(caller: Caller, graph: Graph, over: Value): Effect {
  const { frame, node, path } = caller
  const { limits, bounds, encoding } = frame.execution
  const size = V.sizeOf(over)
  const faults = [
    faultWhen(S.not(V.is(over, 'list')), 'TYPE_MISMATCH'),
    faultWhen(S.lt(S.numeral(limits.max_items), size), 'MAX_ITEMS'),
  ]
  const starts = S.not(S.some(faults.map(({ when }) => when)))
  const run = (present: Expr, index: Expr, item: Value): Effect =>
    runChild(caller, graph, S.and(path.when, starts, present), index, { item, index: V.fromNumber(index) })

  const bounded = { ...over, maxItems: Math.min(V.maxItemsOf(over), limits.max_items) }
  const { items, complete } = unfold(bounded, bounds.items, MOST_CHILDREN)
  const children = items.map(({ present, item }, at) => ({ present, ...run(present, S.numeral(at), item) }))
  faults.push(...children.map(({ present, fault }) => ({ ...fault, when: S.and(present, fault.when) })))
  const succeed = children.map(({ present, succeeds }) => S.implies(present, succeeds))

  const hasMore = complete !== S.TRUE
  if (hasMore) {
    const obstacle = `${quote(frame.prefix + node.id)} maps over a list of any length. Give the list a schema with maxItems, or state the rule in the child`
    encoding.approximations.push({ used: S.and(path.when, starts, S.not(complete)), obstacle, isBound: true })
    const index = S.variable('Int', {
      axioms: (self) => [S.lte(S.numeral(items.length), self), S.or(complete, S.lt(self, size))],
    })
    const { succeeds, fault } = run(S.not(complete), index, V.getItem(over, index))
    faults.push({ ...fault, when: S.and(S.not(complete), fault.when) })
    succeed.push(S.or(complete, succeeds))
  }

  const results = V.anyValue(['list'], {
    axioms: (term) => [F.hasKind(term, 'list'), S.eq(F.sizeOf(term), S.ite(starts, size, S.ZERO))],
  })
  const item = V.memoiseItems((index) => {
    const beyond = hasMore ? V.opaque(F.itemOf(results.term, index), V.JSON_KINDS) : (children[0]?.answer ?? V.NULL)
    return children.reduce((rest, { answer }, at) => V.choose(S.eq(index, S.numeral(at)), answer, rest), beyond)
  })
  const isLarge = hasMore || hasLowLimit(frame) || children.some(({ answer }) => mayBeLarge(answer))
  if (isLarge && (frame.isGuarded || catchesFaults(node))) faults.unshift(allowLimit(caller))
  const fault = firstFault(faults)
  const answer = { ...results, item, maxItems: bounded.maxItems }
  return { succeeds: S.all([S.not(fault.when), ...succeed]), answer, fault }
}

export function runChildren(caller: Caller, graph: Graph, scope: Scope): Effect {
  const { frame, node, path } = caller
  const over = node.facts.child?.over
  if (over) return runMap(caller, graph, evaluate(over, scope))
  if (frame.execution.limits.max_items > 0) return runChild(caller, graph, path.when, S.ZERO, {})
  return { succeeds: S.FALSE, answer: V.NULL, fault: faultWhen(S.TRUE, 'MAX_ITEMS') }
}
