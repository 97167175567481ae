// Superstep (formerly langgraph-studio). docs/superstep.md says what is followed, and where it is not.
import type { Graph } from '../../machine/model/graph.js'
import { DEFAULT_LIMITS } from '../../machine/model/limits.js'
import { type Finding, isError } from '../../value/finding.js'
import type { Json } from '../../value/json.js'
import type { Dialect, LoadEnvironment, Reading } from '../dialect.js'
import { readWorkflow, recognises } from './document.js'
import { expand } from './expand.js'
import { checkInput, readFields, reduce } from './fields.js'
import { language } from './language.js'
import { buildLayout } from './layout.js'
import { stepLimit } from './limit.js'
import { lowerNode } from './lower.js'
import { matcher } from './match.js'
import { noteKinds } from './notes.js'
import { withShadows } from './replay-before-pause.js'
import { reportTo } from './report.js'
import { createSchedule } from './schedule.js'
import { validate } from './validate.js'
import { byCodePoints } from './values.js'
import { addWarnings } from './warnings.js'

/** What Superstep registers as it is shipped. */
const STOCK_FUNCTIONS = ['lookup_order']

function read(document: Json, environment: LoadEnvironment): Reading {
  const findings: Finding[] = []
  const report = reportTo(findings)
  const main = readWorkflow(document, undefined, report)
  const workflow = main && expand(main, environment, report)
  if (!workflow) return { findings, graphs: [], limits: DEFAULT_LIMITS }

  const fields = readFields(workflow.fields, report)
  const layout = buildLayout(workflow, report)
  const setting = { fields, functions: [...STOCK_FUNCTIONS, ...(environment.functions ?? [])], report }
  const { nodes, firstTry } = withShadows(
    layout,
    layout.vertices.map((vertex) => lowerNode(vertex, setting)),
  )
  const limit = stepLimit(layout)
  const graph: Graph = {
    nodes: new Map(nodes.map((node) => [node.id, node])),
    start: layout.vertices.filter(({ type }) => type === 'start').map(({ id }) => id),
    // Only the input is held to the declared types.
    schema: { fields: new Map([...fields].map(([key, { reducer }]) => [key, { type: 'any', reducer }])), open: true },
    declared: { fields, open: true },
    inputs: [],
    prepare: checkInput(fields),
    schedule: createSchedule(layout, limit, firstTry),
    invariants: [],
    failFast: false,
    notes: noteKinds(layout),
    fieldsNamedAfter: () => [],
    order: byCodePoints,
  }
  validate(layout, graph, workflow, report)
  if (!findings.some(isError)) addWarnings(layout, graph.start, limit, report)
  return { findings, graphs: [graph], limits: DEFAULT_LIMITS }
}

export const superstep: Dialect = {
  outline:
    'a Superstep workflow, with "state", "nodes" and "edges", or its export, with "format": "superstep/template"',
  recognises,
  read,
  language,
  reduce,
  match: (value, labels) => matcher(labels)(value),
}
