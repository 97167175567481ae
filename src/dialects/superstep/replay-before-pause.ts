// Superstep runs a paused superstep twice. That shows only in a Retriever, which asks again once the people have
// answered, while all other nodes reuse their results. So where the two meet, nameless twins of the asking nodes go
// first and leave their results in notes; the nodes themselves then take these up.
import * as E from 'fp-ts/lib/Either.js'
import { done, type Executor, type Failure, type Snapshot } from '../../machine/model/executor.js'
import type { CoreNode } from '../../machine/model/graph.js'
import { mapOutcomes } from '../../nodes/wrappers/map-outcomes.js'
import * as C from '../../value/codec.js'
import { getOwn } from '../../value/json.js'
import type { Layout, Vertex } from './layout.js'
import { superstepIn } from './schedule.js'

const Kept = C.shape({ writes: C.list(C.shape({ key: C.text, value: C.json }, {})) }, {})

const keptKey = (id: string): string => `kept:${id}`

const asksAgain = ({ type }: { readonly type: string }): boolean => type === 'retriever'

/** A pause empties the cache, so a Retriever's first try must not fill the one that its second looks in. */
function beforePause(snapshot: Snapshot): Snapshot {
  const superstep = superstepIn(snapshot.notes)
  return { ...snapshot, notes: { ...snapshot.notes, superstep: { ...superstep, pauses: superstep.pauses - 1 } } }
}

function twinOf({ id: name, executor, facts }: CoreNode, id: string): CoreNode {
  const again = asksAgain(facts)
  const { run, receive, recover, ...rest } = mapOutcomes(executor, (outcome) => {
    if (outcome.kind === 'ask') return E.right({ ...outcome, request: { ...outcome.request, node: name } })
    if (outcome.kind !== 'done' || again) return done()
    return done({ notes: { [keptKey(name)]: { writes: outcome.writes.map(({ key, value }) => ({ key, value })) } } })
  })
  const seen = again ? beforePause : (snapshot: Snapshot) => snapshot
  const blamed = E.mapLeft((failure: Failure) => ({ ...failure, node: name }))
  const twin: Executor = {
    ...rest,
    run: (snapshot) => blamed(run(seen(snapshot))),
    receive: receive && ((snapshot, ...more) => blamed(receive(seen(snapshot), ...more))),
    recover: recover && ((snapshot, ...more) => recover(seen(snapshot), ...more)),
  }
  const wiring = { id, next: [], labels: new Map(), onError: [] }
  return { ...wiring, name: null, executor: twin, facts: { ...facts, reads: [], writes: [] } }
}

function reusing(node: CoreNode): CoreNode {
  const key = keptKey(node.id)
  const run: Executor['run'] = (snapshot) => {
    const kept = getOwn(snapshot.notes, key)
    return Kept.is(kept) ? done({ ...kept, notes: { [key]: null } }) : node.executor.run(snapshot)
  }
  return { ...node, executor: { ...node.executor, run } }
}

/** The nodes, with twins if any can be needed, and which twins go before a superstep that pauses. */
export function withTwins(
  { vertices }: Layout,
  nodes: readonly CoreNode[],
): { readonly nodes: readonly CoreNode[]; readonly firstTry: (paused: readonly Vertex[]) => string[] } {
  const forks = vertices.some(({ type, outgoing }) => outgoing.length > 1 && type !== 'condition')
  if (!forks || !vertices.some(asksAgain) || !vertices.some(({ type }) => type === 'human'))
    return { nodes, firstTry: () => [] }
  const taken = new Set(nodes.map(({ id }) => id))
  const twins = new Map<string, CoreNode>()
  for (const node of nodes.filter(({ executor }) => executor.receive)) {
    let id = `${node.id}~`
    while (taken.has(id)) id += '~'
    taken.add(id)
    twins.set(node.id, twinOf(node, id))
  }
  return {
    nodes: [...nodes.map((node) => (twins.has(node.id) ? reusing(node) : node)), ...twins.values()],
    firstTry: (paused) => (paused.some(asksAgain) ? paused.flatMap(({ id }) => twins.get(id)?.id ?? []) : []),
  }
}
