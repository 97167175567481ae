// From a plan to a native workflow with an input and scripted answers.
import fc from 'fast-check'
import * as E from 'fp-ts/lib/Either.js'
import { load } from '../../api/load.js'
import type { Answer } from '../../machine/model/executor.js'
import type { Json, JsonObject } from '../../value/json.js'
import { FIELDS, isEffect, listLabels, small, type Target, writeSettings } from './actions.js'
import { buildInvariants } from './constraints.js'
import { seldom } from './weighted.js'
import { type PlannedNode, type Block, type Loop, type Plan, plan, type Shape } from './plans.js'

/** The inputs of a `run` case. */
export interface Scenario {
  readonly workflow: JsonObject
  readonly workflows: Readonly<Record<string, JsonObject>>
  readonly input: JsonObject
  readonly answers: Readonly<Record<string, readonly Answer[]>>
}

export interface RunConditions {
  readonly input: JsonObject
  readonly limits: JsonObject
}

/** How many answers a node has. One that asks more often is left waiting. */
const SCRIPT_LENGTH = 12

/** What the documents of one scenario share. */
interface ScenarioDraft {
  /** A new node id, and a `mark` that names the node's own field and stays the same when ids are respelt. */
  readonly fresh: () => { readonly id: string; readonly mark: string }
  readonly workflows: Record<string, JsonObject>
  readonly answers: Record<string, Answer[]>
}

/** One document under construction. */
interface DocumentDraft extends ScenarioDraft {
  readonly prefix: string
  readonly open: boolean
  readonly fields: Record<string, Json>
  readonly nodes: { readonly rank: number; readonly node: JsonObject }[]
}

type Name = ReturnType<ScenarioDraft['fresh']>
type Ids = readonly string[]

const edge = (ids: Ids): Json => (ids.length === 1 ? (ids[0] ?? null) : [...new Set(ids)])

/** `shared`: another branch may run beside the node, so it must not replace a field that others write. */
function addNode(
  draft: DocumentDraft,
  { id, mark }: Name,
  actor: PlannedNode,
  edges: JsonObject,
  shared: boolean,
): void {
  const { settings, replies, child, rank } = actor
  const contested = actor.target === 'last' || actor.target === 'reset'
  const target: Target | undefined = actor.target && (draft.open ? 'own' : shared && contested ? 'log' : actor.target)
  if (target === 'own') draft.fields[mark] = {}
  const node: Record<string, Json> = { id, ...settings, ...(target && writeSettings(actor, target, mark)), ...edges }
  if (settings.type === 'stop') delete node['next']
  if (settings.type === 'stop' && shared) delete node['reply']
  if (replies?.length)
    draft.answers[draft.prefix + id] = Array.from({ length: SCRIPT_LENGTH / replies.length }, () => replies).flat()
  if (child) {
    const document = buildDocument(draft, child, `${draft.prefix}${id}/`)
    if (actor.byId) draft.workflows[mark] = document
    node['workflow'] = actor.byId ? mark : document
  }
  draft.nodes.push({ rank, node })
}

function addChooser(
  draft: DocumentDraft,
  name: Name,
  actor: PlannedNode,
  first: Ids,
  second: Ids,
  shared: boolean,
): void {
  const [a, b] = listLabels(actor)
  addNode(draft, name, actor, { next: { [a]: edge(first), [b]: edge(second) } }, shared)
}

function addLoop(
  draft: DocumentDraft,
  id: string,
  { until, most, lenient, oddity, rank }: Loop,
  body: Ids,
  exit: Ids,
): void {
  const rule =
    typeof until === 'number' ? { state_key: `__loop_iterations.${id}`, operator: 'equals', value: until } : until
  const detour = oddity === 'detour' ? draft.fresh().id : undefined
  if (detour) draft.nodes.push({ rank, node: { id: detour, type: 'join', next: edge(body) } })
  const next = { continue: detour ?? edge(body), exit: edge(exit), ...(lenient && { exhausted: edge(exit) }) }
  draft.nodes.push({ rank, node: { id, type: 'loop', ...rule, max_steps: most, next } })
}

/** Adds the blocks, leading to `next`, and gives the nodes at which they begin. */
const addBlocks = (draft: DocumentDraft, blocks: readonly Block[], next: Ids, shared: boolean): Ids =>
  blocks.reduceRight((after, block) => addBlock(draft, block, after, shared), next)

function addBlock(draft: DocumentDraft, block: Block, next: Ids, shared: boolean): Ids {
  if (block.kind === 'parallel') return block.branches.flatMap((branch) => addBlocks(draft, branch, next, true))
  const name = draft.fresh()
  const lead = (blocks: readonly Block[], to = next): Ids => addBlocks(draft, blocks, to, shared)
  if (block.kind === 'loop') {
    const skips = block.loop.oddity === 'skip'
    const rest = lead(block.body.slice(1), [name.id])
    const body = lead(block.body.slice(0, 1), rest)
    addLoop(draft, name.id, block.loop, skips && block.body.length > 1 ? [...body, ...rest] : body, next)
    return block.testsFirst ? [name.id] : body
  }
  if (block.kind === 'recovery') {
    const { id } = draft.fresh()
    addLoop(draft, id, block.loop, [name.id], next)
    addNode(draft, name, block.actor, { next: edge(next), on_error: id }, shared)
    return [name.id]
  }
  if (block.kind === 'choice') addChooser(draft, name, block.actor, lead(block.arms[0]), lead(block.arms[1]), shared)
  else {
    const caught = block.handler && isEffect(block.actor) && { on_error: edge(lead(block.handler)) }
    addNode(draft, name, block.actor, { ...(next.length > 0 && { next: edge(next) }), ...caught }, shared)
  }
  return [name.id]
}

function addVertices(draft: DocumentDraft, { vertices, starts, tangled }: Extract<Shape, { kind: 'arbitrary' }>): Ids {
  const named = vertices.map((vertex) => ({ ...vertex, name: draft.fresh() }))
  const ids = named.map(({ name }) => name.id)
  const among = (choices: Ids, offsets: readonly number[]): Ids =>
    offsets.flatMap((offset) => choices[offset % choices.length] ?? [])
  named.forEach(({ does, first, second, name }, index) => {
    const later = ids.slice(index + 1)
    const around = [...later, ...ids.slice(0, index + 1)]
    const onward = (offsets: readonly number[]): Ids => among(tangled ? around : later.slice(0, 3), offsets)
    if ('until' in does) addLoop(draft, name.id, does, among(around.toReversed(), first), onward(second))
    else if (does.chooses) addChooser(draft, name, does.actor, onward(first), onward(second), true)
    else {
      const caught = isEffect(does.actor) && second.length === 1 && { on_error: edge(onward(second)) }
      addNode(draft, name, does.actor, { next: edge(onward(first)), ...caught }, true)
    }
  })
  return ids.slice(0, starts)
}

function buildDocument(
  { fresh, workflows, answers }: ScenarioDraft,
  { shape, open, constraints }: Plan,
  prefix: string,
): JsonObject {
  const draft: DocumentDraft = {
    fresh,
    workflows,
    answers,
    prefix,
    open,
    fields: { ...FIELDS, ...constraints?.fields },
    nodes: [],
  }
  const start = shape.kind === 'structured' ? addBlocks(draft, shape.blocks, [], false) : addVertices(draft, shape)
  const nodes = draft.nodes.toSorted((a, b) => a.rank - b.rank).map(({ node }) => node)
  const invariants = buildInvariants(constraints?.invariants ?? [], nodes)
  return {
    stepfold: 1,
    ...(!open && { state: draft.fields }),
    start: edge(start),
    ...(shape.kind === 'arbitrary' && { limits: { max_steps: 40 } }),
    ...(invariants.length > 0 && { invariants }),
    nodes,
  }
}

/** The same plan gives the same scenario, but for the ids, whatever `idOf` is. */
export function buildScenario(
  root: Plan,
  { input, limits }: RunConditions,
  idOf = (index: number): string => `n${index}`,
): Scenario {
  let count = 0
  const fresh = (): Name => ({ id: idOf(++count), mark: `f${count}` })
  const shared: ScenarioDraft = { fresh, workflows: {}, answers: {} }
  const document = buildDocument(shared, root, '')
  // Only the root's limits apply, and a child's cycle needs a bound too.
  const workflow = { ...document, limits: { max_steps: root.shape.kind === 'arbitrary' ? 60 : 200, ...limits } }
  return { workflow, workflows: shared.workflows, input, answers: shared.answers }
}

export const setting: fc.Arbitrary<RunConditions> = fc.record({
  input: fc.record({ input: small, items: fc.array(small, { maxLength: 3 }) }).map((fields) => ({ ...fields })),
  limits: seldom<JsonObject>(12, {}, { max_steps: 3 }, { max_steps: 7 }, { max_items: 2 }, { max_depth: 1 }),
})

/** Scenarios of the given plans. A few do not load, since their branches conflict. */
export const generateScenarios = (plans: fc.Arbitrary<Plan>): fc.Arbitrary<Scenario> =>
  fc.tuple(plans, setting).map(([root, given]) => buildScenario(root, given))

export const loads = ({ workflow, workflows }: Scenario): boolean => E.isRight(load(workflow, { workflows }))

/** A native workflow that loads, with an input and scripted answers. */
export const scenario: fc.Arbitrary<Scenario> = generateScenarios(plan).filter(loads)
