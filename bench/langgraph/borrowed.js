// All that a running graph takes from stepfold: what one node computes from one state. That is its rule, its
// payload, what it makes of an answer, and its writes. Retries, caching, `on_error` and loop counts are left out.
import {
  asEffect,
  BUILT_IN_NODES,
  compileRule,
  createReaders,
  nativeLanguage,
  providedTo,
  readSchema,
} from './internals.js'

// The document has been loaded, so there is nothing left to report.
const ignore = () => {}
const schema = { fields: new Map(), open: true }

function contextOf(id, written) {
  const readers = createReaders({ language: nativeLanguage, schema, provided: providedTo(id), at: [], report: ignore })
  // A child's input is left as it is, for LangGraph to check and to lay over the defaults.
  const graph = () => ({ prepare: (right) => ({ _tag: 'Right', right }) })
  return {
    ...readers,
    id,
    writes: (key) => written.push(key),
    workflow: () => ({ graph, schema, inputs: [], readers }),
    fingerprint: () => '',
    tests: ignore,
    expects: ignore,
    report: ignore,
  }
}

/** A node's functions, and the fields that it writes. A loop has only `holds`, its rule. */
export function bodyOf(node) {
  const written = []
  const context = contextOf(node.id, written)
  if (node.type === 'loop') return { written, holds: compileRule(node, context, [], 'exit') }
  const definition = BUILT_IN_NODES.get(node.type)
  const own = definition.compile(node, context)
  const { options, timeout, output_key, set } = node
  const body = definition.effect ? asEffect(own, { options, timeout, output_key, set }, context, definition) : own
  return { ...body, written }
}

/** The declared fields, and those that need no declaration. */
export const declaredFields = ({ state, nodes }, given) =>
  readSchema(
    state,
    nodes.map((node) => ({ id: node.id, written: node })),
    given,
    [],
    {},
    ignore,
  ).fields

/** What a body reads. */
export const snapshotOf = (state, step) => ({
  state,
  step,
  notes: {},
  prefix: '',
  runId: 'run',
  threadId: 'run',
  limits: { max_value_size: 2 ** 20 },
})
