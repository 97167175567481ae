// One visit to a node (spec/nodes.md), for all runs at once. A node is read from its facts.
import type { Term } from '../../analysis/facts.js'
import type { CoreNode, Graph } from '../../machine/model/graph.js'
import { LOOP_COUNTS } from '../../nodes/types/loop.js'
import { isObject, quote } from '../../value/json.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { makeObject } from '../values/containers.js'
import { equalsConstant } from '../values/rules.js'
import { evaluate, evaluateTest, evaluateTests, type Scope } from '../values/terms.js'
import * as V from '../values/value.js'
import { askOutside, type Effect } from './answers.js'
import { allowLimit, type Caller, runChildren, summariseUsersChildren } from './children.js'
import type { SymbolicWrite } from './commit.js'
import { catchesFaults, type Exit, listTargets } from './control-graph.js'
import { faultWhen, firstFault, hasLowLimit, mayFail, type SymbolicFault } from './faults.js'
import { createScope, increment, isAtMost, NO_COUNT, passesKey, read } from './state.js'

/** In any run, at most one of the exits is taken, and then the fault does not arise. */
export interface Visit {
  readonly exits: readonly Exit[]
  readonly writes: readonly SymbolicWrite[]
  readonly fault: SymbolicFault
}

const NO_FAULT = faultWhen(S.FALSE)
const DEFAULT_PASSES = 10

const takeLabels = (node: CoreNode, labels: readonly (readonly [string, Expr])[]): Exit[] =>
  labels.flatMap(([label, when]) => {
    const targets = node.labels.get(label)
    return targets ? [{ when, targets }] : []
  })

const makeWrites = ({ id, facts }: CoreNode, when: Expr, scope: Scope): SymbolicWrite[] =>
  facts.writes.flatMap(({ key, term, reset, caught }) =>
    caught ? [] : [{ node: id, when, key, value: evaluate(term, scope), reset }],
  )

/** The loops whose counts start again when this one goes round (LOOP-8). */
export const listEnclosedLoops = ({ flow }: Graph, id: string): string[] =>
  flow ? flow.enclosedBy(flow.numberOf(id)).flatMap((loop) => flow.ids[loop] ?? []) : []

function visitLoop({ frame, node, path }: Caller, scope: Scope): Visit {
  const { id, facts } = node
  const most = facts.settings?.['max_steps']
  const count = increment(read(path.state, passesKey(id)))
  const isWithin = isAtMost(count, typeof most === 'number' ? most : DEFAULT_PASSES)
  const leaves = evaluateTests(facts.tests, 'all', scope)
  const [continues, overflows] = [S.and(S.not(leaves), isWithin), S.and(S.not(leaves), S.not(isWithin))]
  const restarts = listEnclosedLoops(frame.graph, id).map((inner) => ({
    when: continues,
    key: passesKey(inner),
    value: NO_COUNT,
  }))
  const writes = [
    { when: S.TRUE, key: LOOP_COUNTS, value: makeObject(new Map([[id, count]])) },
    { when: S.TRUE, key: passesKey(id), value: V.choose(continues, count, NO_COUNT) },
    ...restarts,
  ]
  return {
    exits: takeLabels(node, Object.entries({ exit: leaves, continue: continues, exhausted: overflows })),
    writes: writes.map((write) => ({ ...write, node: id })),
    fault: node.labels.has('exhausted') ? NO_FAULT : faultWhen(overflows, 'MAX_LOOP_ITERATIONS'),
  }
}

function visitSwitch(node: CoreNode, scope: Scope): Visit {
  let none = S.TRUE
  const labels = node.facts.tests.map((test) => {
    const holds = evaluateTest(test, scope)
    const when = S.and(none, holds)
    none = S.and(none, S.not(holds))
    return [test.label, when] as const
  })
  const fault = node.labels.has('default') ? NO_FAULT : faultWhen(none, 'NO_ROUTE')
  return { exits: takeLabels(node, [...labels, ['default', none]]), writes: [], fault }
}

function finishEffect({ frame, node, path }: Caller, { succeeds, answer, meta = V.MISSING, fault }: Effect): Visit {
  const scope = createScope(frame, path.state, node.id, { answer, meta })
  const labels = [...node.labels.keys()].map(
    (label) => [label, S.and(succeeds, equalsConstant(answer, label, true))] as const,
  )
  const exits = labels.length > 0 ? takeLabels(node, labels) : [{ when: succeeds, targets: node.next }]
  const mayCatch = frame.isGuarded || catchesFaults(node)
  const visit = { exits, writes: makeWrites(node, mayCatch ? succeeds : S.TRUE, scope), fault }
  return node.facts.child ? allowLimits({ frame, node }, visit, scope, mayCatch) : visit
}

function listTerms({ facts }: CoreNode): Term[] {
  const { writes, tests, child } = facts
  const made = writes.flatMap(({ term, caught }) => (caught ? [] : [term]))
  return [...made, ...tests.flatMap(({ subject, value }) => [subject, value]), ...(child?.over ? [child.over] : [])]
}

/** Adds the faults of a node's own settings, where something would catch them. A node that asks can fail anyway. */
function allowLimits(
  { frame, node }: Pick<Caller, 'frame' | 'node'>,
  visit: Visit,
  scope: Scope,
  mayCatch: boolean,
): Visit {
  const { retry, cache_ttl, fail } = node.facts.settings ?? {}
  const readsMore = [cache_ttl, fail, isObject(retry) && retry['delay']].some(
    (one) => typeof one === 'string' && one.includes('{{'),
  )
  if (!mayCatch || !(readsMore || hasLowLimit(frame) || listTerms(node).some((term) => mayFail(term, scope))))
    return visit
  const fault = allowLimit({ frame, node })
  const unless = <A extends { when: Expr }>(one: A): A => ({ ...one, when: S.and(S.not(fault.when), one.when) })
  return { exits: visit.exits.map(unless), writes: visit.writes.map(unless), fault: firstFault([fault, visit.fault]) }
}

/** Turns the node's fault into the way out by `on_error`, if it has one. */
function takeOnError(node: CoreNode, visit: Visit): Visit {
  const key = node.facts.writes.find(({ caught }) => caught)?.key
  if (key === undefined) return visit
  const { when, code, message } = visit.fault
  const value = makeObject(new Map(Object.entries({ code, message })))
  return {
    exits: [...visit.exits, { when, targets: node.onError }],
    writes: [...visit.writes, { node: node.id, when, key, value }],
    fault: NO_FAULT,
  }
}

export const explainUsersNode = ({ id, facts }: CoreNode): string =>
  `${quote(id)} is of your own type ${quote(facts.type)}, which may write any field and take any label. Use a tool node in its place, or test the fields again after it`

/** It may leave by any way. What it writes is for the step to allow for. */
function visitUsersNode(caller: Caller): Visit {
  const obstacle = explainUsersNode(caller.node)
  summariseUsersChildren(caller, obstacle)
  const way = S.variable('Int', { obstacle })
  const exits = listTargets(caller.node).map((targets, at) => ({ when: S.eq(way, S.numeral(at)), targets }))
  return { exits, writes: [], fault: faultWhen(S.lt(way, S.ZERO)) }
}

function visitPlainNode(caller: Caller, scope: Scope): Visit | undefined {
  const { node } = caller
  const { type, tests, settings, fails } = node.facts
  switch (type) {
    case 'condition': {
      const holds = evaluateTests(tests, settings?.['logic'], scope)
      return {
        exits: takeLabels(node, Object.entries({ true: holds, false: S.not(holds) })),
        writes: [],
        fault: NO_FAULT,
      }
    }
    case 'switch':
      return visitSwitch(node, scope)
    case 'loop':
      return visitLoop(caller, scope)
    case 'set_state':
    case 'join':
    case 'stop':
      if (fails) return { exits: [], writes: [], fault: faultWhen(S.TRUE, 'STOPPED') }
      return { exits: [{ when: S.TRUE, targets: node.next }], writes: makeWrites(node, S.TRUE, scope), fault: NO_FAULT }
    default:
      return undefined
  }
}

export function visitNode(caller: Caller): Visit {
  const { frame, node, path } = caller
  if (!node.facts.settings) return visitUsersNode(caller)
  const scope = createScope(frame, path.state, node.id)
  const plain = visitPlainNode(caller, scope)
  if (plain) return allowLimits(caller, plain, scope, frame.isGuarded)
  const child = node.executor.children?.graph()
  const effect = child ? runChildren(caller, child, scope) : askOutside(frame, node, path.when, scope)
  return takeOnError(node, finishEffect(caller, effect))
}
