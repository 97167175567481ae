// The kinds of difference, each with the signs by which a differing case is known to be of it. The first that fits
// wins. Each has a minimal case of its own id in differences.jsonl, and a section in docs/langgraph.md.
import { answerCase, differences } from '../../dist/conformance/index.js'
import { isObject, pickKeys } from '../../dist/value/json.js'
import { joinsOf, listOf, startOf, targetsOf } from './edges.js'

const DESIGN = "LangGraph's design"
const DEFECT = 'a LangGraph defect'
const ADAPTER = 'the adapter'

const withInline = (document) => [
  document,
  ...document.nodes.flatMap(({ workflow }) => (isObject(workflow) ? withInline(workflow) : [])),
]

const inIdOrder = (document) => ({
  ...document,
  start: startOf(document),
  nodes: document.nodes
    .map((node) => (isObject(node.workflow) ? { ...node, workflow: inIdOrder(node.workflow) } : node))
    .sort((a, b) => (a.id < b.id ? -1 : 1)),
})

/** stepfold gives LangGraph's answer once the nodes are listed by id. */
function agreesInIdOrder({ given, answer, documents }) {
  if (documents.length === 0) return false
  const workflows = Object.fromEntries(
    Object.entries(given.workflows ?? {}).map(([id, child]) => [id, inIdOrder(child)]),
  )
  const sorted = answerCase({ ...given, workflow: inIdOrder(given.workflow), workflows })
  return (
    differences(
      pickKeys(sorted, (key) => key in given.expect),
      answer,
    ).length === 0
  )
}

const branchesOf = ({ next, on_error }) => [...(isObject(next) ? Object.values(next) : [next]), on_error].map(listOf)
const forks = (document) => [startOf(document), ...document.nodes.flatMap(branchesOf)].some(({ length }) => length > 1)

function goesRound({ nodes }) {
  const targets = new Map(nodes.map((node) => [node.id, targetsOf(node)]))
  return nodes.some(({ id }) => {
    const reached = new Set(targets.get(id))
    for (const other of reached) for (const target of targets.get(other)) reached.add(target)
    return reached.has(id)
  })
}

const defers = (document, least) => forks(document) && joinsOf(document).deferred.size >= least
const handles = (node) => node.on_error !== undefined || Boolean(node.retry)
const hasChild = ({ workflow }) => workflow !== undefined
const isHuman = ({ type }) => type === 'human'
const holds = (value, pattern) => pattern.test(JSON.stringify(value))
const codesIn = (answer) =>
  String(
    JSON.stringify(answer)
      .match(/"[A-Z_]{7,}"/g)
      ?.sort(),
  )

export const KINDS = [
  {
    id: 'write-order',
    cause: DESIGN,
    // Which fault wins and which held node goes first also follow the list, so those would agree by chance.
    fits: (signs) =>
      codesIn(signs.ours) === codesIn(signs.answer) &&
      !signs.documents.some((document) => defers(document, 2)) &&
      agreesInIdOrder(signs),
  },
  { id: 'unreachable', cause: DESIGN, fits: ({ answer }) => holds(answer, /"WORKFLOW_INVALID"/) },
  {
    id: 'step-limit',
    cause: DESIGN,
    fits: ({ given, ours, answer }) =>
      given.workflow?.limits?.max_steps !== undefined && [ours.error, answer.error].includes('MAX_STEPS'),
  },
  {
    id: 'first-write',
    cause: DESIGN,
    fits: ({ given, ours, answer }) =>
      Object.entries(given.workflow?.state ?? {}).some(
        ([key, { reducer = 'replace' }]) =>
          reducer !== 'replace' && answer.state?.[key] === null && ours.state && !Object.hasOwn(ours.state, key),
      ),
  },
  {
    id: 'type-fault',
    cause: DESIGN,
    fits: ({ documents, ours, answer }) =>
      documents.some(({ state, nodes }) => state && nodes.some(({ on_error }) => on_error !== undefined)) &&
      holds(ours, /"TYPE_MISMATCH"/) &&
      (answer.error !== ours.error || holds(answer, /Validation failed/)),
  },
  {
    id: 'fails-fast',
    cause: DESIGN,
    fits: ({ nodes, parallel, faults }) => parallel && faults && nodes.some((node) => hasChild(node) && handles(node)),
  },
  {
    id: 'one-at-a-time',
    cause: DEFECT,
    fits: ({ nodes }) => nodes.some(({ concurrency }) => concurrency === 1),
  },
  {
    id: 'retry-replays',
    cause: DESIGN,
    fits: ({ nodes, faults }) => faults && nodes.some((node) => isHuman(node) && node.retry),
  },
  {
    id: 'retry-forgotten',
    cause: DESIGN,
    fits: ({ nodes, faults }) => faults && nodes.some(isHuman) && nodes.some((node) => hasChild(node) && node.retry),
  },
  {
    id: 'pause-waits',
    cause: DESIGN,
    fits: ({ nodes, parallel, given }) =>
      parallel &&
      Object.keys(given.answers ?? {}).some((name) =>
        nodes.some((node) => isHuman(node) && `/${name}`.endsWith(`/${node.id}`)),
      ) &&
      nodes.some(({ type }) => /^(llm|agent|decide|retrieve|tool|mcp|http|email)$/.test(type)),
  },
  {
    id: 'first-fault',
    cause: DESIGN,
    fits: ({ parallel, ours, answer }) => parallel && ours.status === 'failed' && answer.status === 'failed',
  },
  {
    id: 'cached-writes',
    cause: ADAPTER,
    fits: ({ nodes }) => nodes.some(({ cache_ttl, set }) => cache_ttl && set),
  },
  {
    id: 'deferred-together',
    cause: DESIGN,
    fits: ({ documents }) => documents.some((document) => defers(document, 2)),
  },
  {
    id: 'deferred-late',
    cause: DESIGN,
    fits: ({ documents }) => documents.some((document) => defers(document, 1)),
  },
  {
    id: 'cycle-runs-ahead',
    cause: DESIGN,
    fits: ({ documents }) => documents.some((document) => forks(document) && goesRound(document)),
  },
  {
    id: 'inner-count',
    cause: ADAPTER,
    fits: ({ documents }) => documents.some(({ nodes }) => nodes.filter(({ type }) => type === 'loop').length > 1),
  },
  { id: 'special-keys', cause: DESIGN, fits: ({ given }) => holds(given, /"(__proto__|__overwrite__|lc)":/) },
]

/** The kind of a case to which LangGraph's `answer` is not the expected one, if any fits. */
export function kindOf(given, answer) {
  const documents =
    given.op === 'run' ? [given.workflow, ...Object.values(given.workflows ?? {})].flatMap(withInline) : []
  const nodes = documents.flatMap((document) => document.nodes)
  const ours = answerCase(given)
  const parallel = documents.some(forks) || nodes.some(({ type }) => type === 'map')
  const faults = holds([given.answers, nodes], /"fail":/) || holds([ours, answer], /"(error|code)":/)
  return KINDS.find(({ fits }) => fits({ given, answer, ours, documents, nodes, parallel, faults }))
}
