// Graphs without settings. A node has the targets `next`; a loop also has `round`, those of its `continue`.
import fc from 'fast-check'

const range = (length) => Array.from({ length }, (_, index) => index)
const subsets = (items) => items.reduce((all, item) => [...all, ...all.map((some) => [...some, item])], [[]])

export const subsetsBelow = (size) => subsets(range(size))

const targets = fc.array(fc.nat(63), { maxLength: 3 })
const vertices = fc.array(fc.record({ next: targets, round: fc.option(targets, { freq: 2 }) }), {
  minLength: 2,
  maxLength: 9,
  size: 'max',
})
const among = (choices, offsets) => [...new Set(offsets.flatMap((offset) => choices[offset % choices.length] ?? []))]

export const graph = fc.tuple(vertices, targets).map(([drawn, start]) => {
  const all = range(drawn.length)
  const nodes = drawn.map(({ next, round }) => ({ next: among(all, next), ...(round && { round: among(all, round) }) }))
  return { start: among(all, [0, ...start]), nodes }
})

/** Its nodes are listed against the direction of its edges. */
export const acyclicGraph = fc.tuple(vertices, targets).map(([drawn, start]) => ({
  start: among(range(drawn.length), [drawn.length - 1, ...start]),
  nodes: drawn.map(({ next }, index) => ({ next: among(range(index), next) })),
}))

function* nodeLists(size, loops, formsOf, nodes = []) {
  if (nodes.length === size) return yield nodes
  for (const node of formsOf(nodes.length))
    if (!node.round || loops > 0) yield* nodeLists(size, node.round ? loops - 1 : loops, formsOf, [...nodes, node])
}

/** Each way to give a node edges. Only a `continue` leads a node to itself: elsewhere such an edge changes nothing here. */
const forms = (size) =>
  range(size).map((node) =>
    subsets(range(size).filter((other) => other !== node)).flatMap((next) => [
      { next },
      ...subsets(range(size).filter((other) => !next.includes(other)))
        .slice(1)
        .map((round) => ({ next, round })),
    ]),
  )

function isConnected({ start, nodes }) {
  const found = new Set(start)
  for (const node of found) for (const target of [...nodes[node].next, ...(nodes[node].round ?? [])]) found.add(target)
  return found.size === nodes.length
}

/** The start nodes are listed first, which every graph can be renumbered to. */
function* graphsOf(size, loops) {
  const all = forms(size)
  for (const nodes of nodeLists(size, loops, (node) => all[node]))
    for (const last of range(size))
      if (isConnected({ start: range(last + 1), nodes })) yield { start: range(last + 1), nodes }
}

const long = import.meta.env.MODE === 'long'

export const smallGraphs = {
  *[Symbol.iterator]() {
    for (const size of [1, 2]) yield* graphsOf(size, size)
    yield* graphsOf(3, long ? 3 : 1)
    yield* graphsOf(4, long ? 1 : 0)
  },
}

export const smallAcyclicGraphs = {
  *[Symbol.iterator]() {
    for (const size of [1, 2, 3, 4])
      for (const nodes of nodeLists(size, 0, (node) => subsetsBelow(node).map((next) => ({ next }))))
        for (const start of subsetsBelow(size).slice(1)) yield { start, nodes }
  },
}

// Structured control flow alone, as the blocks of a plan. No rule reads the state, so how often each node must run
// can be worked out without running anything in parallel.
const rank = fc.nat(2)
const act = fc.record({
  kind: fc.constant('act'),
  actor: fc.record({ settings: fc.constant({ type: 'join' }), rank }),
  handler: fc.constant(null),
})
const chooser = fc.record({
  settings: fc.constant({ type: 'decide', choices: ['left', 'right'] }),
  replies: fc.array(fc.constantFrom({ ok: 'left' }, { ok: 'right' }), { minLength: 1, maxLength: 3 }),
  rank,
})
const loop = fc.record({
  until: fc.constant({ state_key: 'input' }),
  most: fc.integer({ min: 1, max: 2 }),
  lenient: fc.constant(true),
  rank,
})

function blocks(depth, minLength) {
  if (depth === 0) return fc.array(act, { minLength, maxLength: 2 })
  const [some, any] = [blocks(depth - 1, 1), blocks(depth - 1, 0)]
  const block = fc.oneof(
    { withCrossShrink: true },
    act,
    fc.record({ kind: fc.constant('parallel'), branches: fc.tuple(some, some) }),
    fc.record({ kind: fc.constant('choice'), actor: chooser, arms: fc.tuple(any, any) }),
    fc.record({ kind: fc.constant('loop'), loop, testsFirst: fc.boolean(), body: some }),
  )
  return fc.array(block, { minLength, maxLength: 2 })
}

export const skeleton = fc.oneof(blocks(2, 1), blocks(3, 1))

// Workflows of any shape whose cycles each pass a loop's `continue`: all other edges lead further down the list.
const offsets = fc.array(fc.nat(20), { minLength: 1, maxLength: 2 })
const field = fc.constantFrom(undefined, undefined, 'x', 'y')
const loopingNode = fc.record({
  kind: fc.constantFrom('set', 'set', 'choice', 'loop'),
  first: fc.oneof(offsets, fc.tuple(fc.nat(20))),
  second: fc.tuple(fc.nat(20)),
  writes: field,
  reads: field,
})

function toWorkflow([drawn, loopAt, starts, isReversed]) {
  const ids = drawn.map((_, index) => `n${index}`)
  const nodes = drawn.map(({ kind, first, second, writes, reads }, index) => {
    const id = ids[index]
    const onward = (chosen) => among(ids.slice(index + 1, index + 3), chosen)
    if (kind === 'loop' || index === loopAt % drawn.length) {
      const next = { continue: among(ids.slice(0, index + 2), first), exit: onward(second), exhausted: onward(second) }
      return { id, type: 'loop', state_key: 'never', max_steps: 2, next }
    }
    if (kind === 'choice')
      return { id, type: 'decide', prompt: '?', choices: ['a', 'b'], next: { a: onward(first), b: onward(second) } }
    return { id, type: 'set_state', set: { [writes ?? id]: reads ? `{{${reads}}}` : 1 }, next: onward(first) }
  })
  return { stepfold: 1, start: ids.slice(0, starts), nodes: isReversed ? nodes.toReversed() : nodes }
}

export const loopingWorkflow = fc
  .tuple(
    fc.array(loopingNode, { minLength: 3, maxLength: 8, size: 'max' }),
    fc.nat(7),
    fc.constantFrom(1, 1, 2),
    fc.boolean(),
  )
  .map(toWorkflow)
