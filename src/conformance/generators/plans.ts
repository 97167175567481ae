// A plan is a workflow before it has ids: plain data, any part of which can shrink away and leave a workflow.
import fc from 'fast-check'
import type { JsonObject } from '../../value/json.js'
import { type Action, action, asker, chooser, ending, rank, target, test, wrappers } from './actions.js'
import { type Constraints, constraints } from './constraints.js'
import { seldom, weighted } from './weighted.js'

/** A node, and what it runs if it is a `call` or a `map`. */
export interface PlannedNode extends Action {
  readonly child?: Plan
  /** The child is an entry of `workflows`, not written in place. */
  readonly byId?: boolean
}

export interface Loop {
  /** A rule, or how many passes it makes by its own count. */
  readonly until: JsonObject | number
  readonly most: number
  /** Whether `exhausted` is wired. */
  readonly lenient: boolean
  /** `detour`: `continue` passes a node that does nothing. `skip`: it also leads to the second block of the body. */
  readonly oddity?: 'detour' | 'skip'
  readonly rank: number
}

/** Structured control flow. A list of blocks is a sequence. */
export type Block =
  | { readonly kind: 'act'; readonly actor: PlannedNode; readonly handler: readonly Block[] | null }
  | { readonly kind: 'parallel'; readonly branches: readonly (readonly Block[])[] }
  | {
      readonly kind: 'choice'
      readonly actor: PlannedNode
      readonly arms: readonly [readonly Block[], readonly Block[]]
    }
  | { readonly kind: 'loop'; readonly loop: Loop; readonly testsFirst: boolean; readonly body: readonly Block[] }
  /** The node's `on_error` leads to a loop that continues at the node. */
  | { readonly kind: 'recovery'; readonly actor: PlannedNode; readonly loop: Loop }

/** A node of an arbitrary graph. Each edge is an offset: to a later node, unless the graph lets it go round. */
export interface Vertex {
  readonly does: { readonly actor: PlannedNode; readonly chooses: boolean } | Loop
  readonly first: readonly number[]
  /** Its other label, or its `on_error`. */
  readonly second: readonly number[]
}

export type Shape =
  | { readonly kind: 'structured'; readonly blocks: readonly Block[] }
  | {
      readonly kind: 'arbitrary'
      readonly vertices: readonly Vertex[]
      readonly starts: number
      readonly tangled: boolean
    }

export interface Plan {
  readonly shape: Shape
  /** It has no `state`. */
  readonly open: boolean
  readonly constraints?: Constraints
}

const loop: fc.Arbitrary<Loop> = fc.record({
  until: weighted<Loop['until']>([2, fc.integer({ min: 1, max: 3 })], [1, test]),
  most: fc.integer({ min: 1, max: 3 }),
  lenient: seldom(5, true, false),
  oddity: seldom<Loop['oddity']>(3, undefined, 'detour', 'skip'),
  rank,
})

const CALLS: readonly Action['settings'][] = [
  { type: 'call' },
  { type: 'call', input: { input: '{{input}}', n: '{{n}}' } },
  { type: 'map', over: 'items', input: { input: '{{item}}', n: '{{index}}' } },
  { type: 'map', over: 'items', input: { input: '{{item}}' }, concurrency: 1 },
  { type: 'map', over: 'items', input: { n: '{{index}}' }, concurrency: 2 },
  { type: 'map', over: 'items | concat(items) | chunk(2)', input: { items: '{{item}}' }, concurrency: 2 },
  { type: 'call', input: '{{seed}}' },
]

function generateCaller(
  calls: readonly Action['settings'][],
  shared: fc.Arbitrary<JsonObject>,
  child: fc.Arbitrary<Plan>,
): fc.Arbitrary<PlannedNode> {
  const settings = fc
    .tuple(fc.constantFrom(...calls), seldom<JsonObject>(3, { result: '{{log}}' }, {}), shared)
    .map(([call, result, more]) => ({ ...call, ...result, ...more }))
  return fc.record({ settings, target, rank, child, byId: seldom(4, false, true) })
}

const generateNode = (child: fc.Arbitrary<Plan>): fc.Arbitrary<PlannedNode> =>
  weighted<PlannedNode>([6, action], [1, generateCaller(CALLS, wrappers, child)])

const act = (does: fc.Arbitrary<PlannedNode>, handler: fc.Arbitrary<readonly Block[] | null>): fc.Arbitrary<Block> =>
  fc.record({ kind: fc.constant('act'), actor: does, handler })

function generateBlocks(
  actor: fc.Arbitrary<PlannedNode>,
  depth: number,
  minLength: number,
): fc.Arbitrary<readonly Block[]> {
  const simple = weighted(
    [30, act(actor, seldom<readonly Block[] | null>(2, null, []))],
    [1, act(ending, fc.constant(null))],
  )
  if (depth === 0) return fc.array(simple, { minLength, maxLength: 2 })
  const [some, any] = [generateBlocks(actor, depth - 1, 1), generateBlocks(actor, depth - 1, 0)]
  const block = weighted<Block>(
    [6, simple],
    [1, act(actor, any)],
    [
      3,
      fc.record({
        kind: fc.constant('parallel'),
        branches: fc.array(some, { minLength: 2, maxLength: depth === 1 ? 3 : 2 }),
      }),
    ],
    [2, fc.record({ kind: fc.constant('choice'), actor: chooser, arms: fc.tuple(any, any) })],
    [1, fc.record({ kind: fc.constant('recovery'), actor: asker, loop })],
    [3, fc.record({ kind: fc.constant('loop'), loop, testsFirst: fc.boolean(), body: some })],
  )
  return fc.array(block, { minLength, maxLength: 2 })
}

function arbitraryShape(actor: fc.Arbitrary<PlannedNode>, maxLength: number): fc.Arbitrary<Shape> {
  const edges = weighted<readonly number[]>(
    [6, fc.array(fc.nat(maxLength), { minLength: 1, maxLength: 2 })],
    [1, fc.constant([])],
  )
  const does = weighted<Vertex['does']>(
    [5, fc.record({ actor, chooses: fc.constant(false) })],
    [2, fc.record({ actor: chooser, chooses: fc.constant(true) })],
    [2, loop],
  )
  return fc.record({
    kind: fc.constant('arbitrary'),
    vertices: fc.array(fc.record({ does, first: edges, second: edges }), { minLength: 1, maxLength, size: 'max' }),
    starts: fc.integer({ min: 1, max: 3 }),
    tangled: seldom(4, false, true),
  })
}

const structuredShape = (actor: fc.Arbitrary<PlannedNode>, depth: number): fc.Arbitrary<Shape> =>
  fc.record({ kind: fc.constant('structured'), blocks: generateBlocks(actor, depth, 1) })

const generatePlan = (shape: fc.Arbitrary<Shape>): fc.Arbitrary<Plan> =>
  fc.record({ shape, open: seldom(10, false, true), constraints })

const grandchild = generatePlan(structuredShape(action, 0))
const child = generatePlan(
  weighted([3, structuredShape(generateNode(grandchild), 1)], [1, arbitraryShape(generateNode(grandchild), 3)]),
)

/** Sequences, parallel branches, choices and loops, properly nested. */
const structuredPlan = generatePlan(structuredShape(generateNode(child), 3))

/** Any edges between up to eight nodes. */
const arbitraryPlan = generatePlan(arbitraryShape(generateNode(child), 8))

export const plan: fc.Arbitrary<Plan> = fc.oneof(
  { weight: 3, arbitrary: structuredPlan },
  { weight: 2, arbitrary: arbitraryPlan },
)

/** One or two branches of one or two nodes, the first of which is `first`. */
function generateBranches(first: fc.Arbitrary<PlannedNode>): fc.Arbitrary<Plan> {
  const handler = seldom<readonly Block[] | null>(8, null, [])
  const some = fc.array(act(asker, handler), { maxLength: 1 })
  return fc.tuple(act(first, handler), some, some).map(([block, after, beside]) => {
    const branches = [[block, ...after], ...beside.map((one) => [one])]
    return { shape: { kind: 'structured', blocks: [{ kind: 'parallel', branches }] }, open: false }
  })
}

const FOUR_ITEMS = { type: 'map', over: 'items | concat(items) | slice(0, 4)', input: { n: '{{index}}' } }
const WIDE_CALLS = [{ type: 'call' }, FOUR_ITEMS, { ...FOUR_ITEMS, concurrency: 1 }, { ...FOUR_ITEMS, concurrency: 2 }]
const oftenRetried = seldom<JsonObject>(2, {}, { retry: { attempts: 2 } }, { retry: true }, { cache_ttl: 60 })
const askingChild = generateBranches(asker)

/** A workflow whose children make requests, often beneath a `retry`. For testing pauses, faults and reopening. */
export const nestedPlan: fc.Arbitrary<Plan> = generateBranches(
  generateCaller(
    WIDE_CALLS,
    oftenRetried,
    weighted([3, askingChild], [1, generateBranches(generateCaller(CALLS, oftenRetried, askingChild))]),
  ),
)
