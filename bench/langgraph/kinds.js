// The kinds of difference, each with the signs by which a differing case is known to be of it. The first that fits
// wins. Each has a minimal case of its own id in differences.jsonl.
import { answerCase, differences } from '../../dist/conformance/index.js'
import { documentsOf, joinsOf, listOf, startOf, targetsOf } from './edges.js'
import { isObject, pickKeys } from './internals.js'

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
    stepfold: "folds a step's writes in the order of the node list",
    langGraph: "folds them in the order of the nodes' names",
    // Which fault wins and which held node goes first also follow the list, so those would agree by chance.
    fits: (signs) =>
      codesIn(signs.ours) === codesIn(signs.answer) &&
      !signs.documents.some((document) => defers(document, 2)) &&
      agreesInIdOrder(signs),
  },
  {
    id: 'unreachable',
    stepfold: 'warns of a node that no edge leads to',
    langGraph: 'refuses to compile the graph',
    fits: ({ answer }) => holds(answer, /"WORKFLOW_INVALID"/),
  },
  {
    id: 'step-limit',
    stepfold: 'has one budget of steps for the whole run',
    langGraph: 'needs a step to spare, and counts afresh in each subgraph and after each pause',
    fits: ({ given, ours, answer }) =>
      given.workflow?.limits?.max_steps !== undefined && [ours.error, answer.error].includes('MAX_STEPS'),
  },
  {
    id: 'first-write',
    stepfold: 'leaves an unset field unset when null is appended',
    langGraph: "takes a channel's first write as it is, without the reducer",
    fits: ({ given, ours, answer }) =>
      Object.entries(given.workflow?.state ?? {}).some(
        ([key, { reducer = 'replace' }]) =>
          reducer !== 'replace' && answer.state?.[key] === null && ours.state && !Object.hasOwn(ours.state, key),
      ),
  },
  {
    id: 'type-fault',
    stepfold: 'checks the type of every write, at the commit',
    langGraph: "checks a node's update at once, within reach of its error handler",
    fits: ({ documents, nodes, ours, answer }) =>
      (ours.status === 'waiting' && answer.error === 'TYPE_MISMATCH') ||
      (ours.error === 'TYPE_MISMATCH' && nodes.some(({ set = {}, output_key }) => Object.hasOwn(set, output_key))) ||
      (documents.some(({ state, nodes }) => state && nodes.some(({ on_error }) => on_error !== undefined)) &&
        holds(ours, /"TYPE_MISMATCH"/) &&
        (answer.error !== ours.error || holds(answer, /Validation failed/))),
  },
  {
    id: 'fails-fast',
    stepfold: 'lets all beneath a handler settle, so the fault that is caught does not depend on timing',
    langGraph: 'aborts the step at its first error',
    fits: ({ nodes, parallel, faults }) => parallel && faults && nodes.some((node) => hasChild(node) && handles(node)),
  },
  {
    id: 'one-at-a-time',
    stepfold: 'runs each item of a map with `concurrency: 1`',
    langGraph: 'runs the first, drops the rest and reports no error',
    fits: ({ nodes }) => nodes.some(({ concurrency }) => concurrency === 1),
  },
  {
    id: 'retry-replays',
    stepfold: 'asks a person again on a retry',
    langGraph: 'gives each attempt the same answer',
    fits: ({ nodes, faults }) => faults && nodes.some((node) => isHuman(node) && node.retry),
  },
  {
    id: 'retry-forgotten',
    stepfold: 'goes on from a pause in a second attempt',
    langGraph: 'goes back to the first attempt',
    fits: ({ nodes, faults }) => faults && nodes.some(isHuman) && nodes.some((node) => hasChild(node) && node.retry),
  },
  {
    id: 'pause-waits',
    stepfold: "takes a person's answer while a model is awaited",
    langGraph: "resumes only once the step's other tasks have ended",
    fits: ({ nodes, parallel, given }) =>
      parallel &&
      Object.keys(given.answers ?? {}).some((name) =>
        nodes.some((node) => isHuman(node) && `/${name}`.endsWith(`/${node.id}`)),
      ) &&
      nodes.some(({ type }) => /^(llm|agent|decide|retrieve|tool|mcp|http|email)$/.test(type)),
  },
  {
    id: 'first-fault',
    stepfold: 'picks among faults by the order of nodes and fields',
    langGraph: 'reports the earliest',
    fits: ({ parallel, ours, answer }) =>
      ours.status === 'failed' &&
      answer.status === 'failed' &&
      (parallel || (ours.error !== answer.error && [ours.error, answer.error].includes('TYPE_MISMATCH'))),
  },
  {
    id: 'cached-writes',
    stepfold: 'caches an answer, and computes the writes again',
    langGraph: 'caches the writes',
    fits: ({ nodes }) => nodes.some(({ cache_ttl, set }) => cache_ttl && set),
  },
  {
    id: 'deferred-together',
    stepfold: 'runs a held node after another that leads to it',
    langGraph: 'releases all deferred nodes together, so it may run twice',
    fits: ({ documents }) => documents.some((document) => defers(document, 2)),
  },
  {
    id: 'deferred-late',
    stepfold: 'holds a node only for the branches that can reach it',
    langGraph: 'defers it until the whole graph is idle',
    fits: ({ documents }) => documents.some((document) => defers(document, 1)),
  },
  {
    id: 'cycle-runs-ahead',
    stepfold: 'lets a cycle go round only when its last pass has ended',
    langGraph: 'lets the passes overlap',
    fits: ({ documents }) => documents.some((document) => forks(document) && goesRound(document)),
  },
  {
    id: 'inner-count',
    stepfold: "resets a loop's count when an enclosing loop goes round",
    langGraph: "has no loop node, and the adapter's count is not reset",
    fits: ({ documents }) => documents.some(({ nodes }) => nodes.filter(({ type }) => type === 'loop').length > 1),
  },
  {
    id: 'special-keys',
    stepfold: 'gives keys inside a value no meaning',
    langGraph: 'drops `__proto__`, and acts on `lc` and `__overwrite__`',
    fits: ({ given }) => holds(given, /"(__proto__|__overwrite__|lc)":/),
  },
]

/** The kind of a case to which LangGraph's `answer` is not the expected one, if any fits. */
export function kindOf(given, answer) {
  const documents = given.op === 'run' ? documentsOf(given) : []
  const nodes = documents.flatMap((document) => document.nodes)
  const ours = answerCase(given)
  const parallel = documents.some(forks) || nodes.some(({ type }) => type === 'map')
  const faults = holds([given.answers, nodes], /"fail":/) || holds([ours, answer], /"(error|code)":/)
  return KINDS.find(({ fits }) => fits({ given, answer, ours, documents, nodes, parallel, faults }))
}
