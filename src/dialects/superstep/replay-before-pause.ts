// Superstep runs a paused superstep twice. That shows only in a Retriever, which asks again once the people have
// answered, while all other nodes reuse their results. So where the two meet, nameless copies ("shadows") of the asking nodes go
// first and leave their results in notes; the nodes themselves then take these up.
import * as E from 'fp-ts/lib/Either.js'
import { done, type Failure, type Snapshot } from '../../machine/model/executor.js'
import type { CoreNode, Executor } from '../../machine/model/graph.js'
import { callExecutor } from '../../machine/step/execute.js'
import { intercept, mapOutcomes } from '../../nodes/wrappers/intercept.js'
import type { Layout, Vertex } from './layout.js'
import { CurrentSuperstep, Kept, superstepIn } from './notes.js'

const asksAgain = ({ type }: { readonly type: string }): boolean => type === 'retriever'

/** A pause empties the cache, so a Retriever's first try must not fill the one that its second looks in. */
function beforePause(snapshot: Snapshot): Snapshot {
  const superstep = superstepIn(snapshot.notes)
  return {
    ...snapshot,
    notes: { ...snapshot.notes, ...CurrentSuperstep.write({ ...superstep, pauses: superstep.pauses - 1 }) },
  }
}

function toShadowNode({ id: name, executor, facts }: CoreNode, id: string): CoreNode {
  const again = asksAgain(facts)
  const storing = mapOutcomes(executor, (outcome) => {
    if (outcome.kind === 'ask') return E.right({ ...outcome, request: { ...outcome.request, node: name } })
    if (outcome.kind !== 'done' || again) return done()
    return done({ notes: Kept.of(name).write({ writes: outcome.writes }) })
  })
  const shadow = intercept(storing, (snapshot, task) =>
    E.mapLeft((failure: Failure) => ({ ...failure, node: name }))(
      callExecutor(storing, again ? beforePause(snapshot) : snapshot, task),
    ),
  )
  const wiring = { id, next: [], labels: new Map(), onError: [] }
  return { ...wiring, name: null, executor: shadow, facts: { ...facts, reads: [], writes: [] } }
}

function reusing(node: CoreNode): CoreNode {
  const note = Kept.of(node.id)
  const run: Executor['run'] = (snapshot) => {
    const kept = note.read(snapshot.notes)
    return kept ? done({ ...kept, notes: note.write(null) }) : node.executor.run(snapshot)
  }
  return { ...node, executor: { ...node.executor, run } }
}

/** The nodes, with shadows if any can be needed, and which shadows go before a superstep that pauses. */
export function withShadows(
  { vertices }: Layout,
  nodes: readonly CoreNode[],
): { readonly nodes: readonly CoreNode[]; readonly firstTry: (paused: readonly Vertex[]) => string[] } {
  const forks = vertices.some(({ type, outgoing }) => outgoing.length > 1 && type !== 'condition')
  if (!forks || !vertices.some(asksAgain) || !vertices.some(({ type }) => type === 'human'))
    return { nodes, firstTry: () => [] }
  const taken = new Set(nodes.map(({ id }) => id))
  const shadows = new Map<string, CoreNode>()
  for (const node of nodes.filter(({ executor }) => executor.receive)) {
    let id = `${node.id}~`
    while (taken.has(id)) id += '~'
    taken.add(id)
    shadows.set(node.id, toShadowNode(node, id))
  }
  return {
    nodes: [...nodes.map((node) => (shadows.has(node.id) ? reusing(node) : node)), ...shadows.values()],
    firstTry: (paused) => (paused.some(asksAgain) ? paused.flatMap(({ id }) => shadows.get(id)?.id ?? []) : []),
  }
}
