// Reads one native document in two passes. The first gives its fields, which its callers need; the second compiles
// its nodes, which need the fields of its children. So workflows can call one another in a circle.
import * as E from 'fp-ts/lib/Either.js'
import { buildFlow } from '../../graph/control-flow.js'
import { joinSchedule } from '../../graph/join-schedule.js'
import { at as entry } from '../../graph/adjacency.js'
import type { Graph } from '../../machine/model/graph.js'
import type { Limits } from '../../machine/model/limits.js'
import type { NodeDefinition } from '../../nodes/define.js'
import { LOOP_COUNTS, LoopCount } from '../../nodes/types/loop.js'
import { decisionKey } from '../../nodes/types/route.js'
import { errorKey, Targets } from '../../nodes/wrappers/effect.js'
import type { Schema } from '../../state/field.js'
import { layOverDefaults, whyNoInput } from '../../state/input.js'
import * as C from '../../value/codec.js'
import type { DocumentPath } from '../../value/finding.js'
import { isList, type JsonObject, type MaybeJson, pickKeys } from '../../value/json.js'
import type { LoadEnvironment } from '../dialect.js'
import * as D from './document.js'
import { readSchema } from './fields.js'
import { compileInvariants } from './invariants.js'
import { type LoweringContext, lowerNode } from './lower.js'
import { aboutNode, type ParsedNode, parseNodes } from './parse-nodes.js'
import type { Report } from './report.js'
import { checkCycles, readTargets, readWiring } from './wiring.js'

export interface Outline {
  readonly parsed: readonly ParsedNode[]
  readonly start: readonly string[]
  readonly schema: Schema
  readonly inputs: readonly string[]
  readonly limits: Partial<Limits>
  readonly invariants: { readonly written: MaybeJson; readonly at: DocumentPath }
}

const codeFor = ([section, , setting]: DocumentPath): string =>
  section === 'state' && setting === 'reducer' ? 'REDUCER_INVALID' : 'WORKFLOW_INVALID'

/** Reads what can be read of a document that does not fit, so that all its faults are told at once. */
export function readOutline(
  document: JsonObject,
  at: DocumentPath,
  given: readonly string[],
  {
    types,
    predicates = {},
  }: Pick<LoadEnvironment, 'predicates'> & { readonly types: ReadonlyMap<string, NodeDefinition> },
  report: Report,
): Outline {
  const decoded = C.decode(D.Document, document)
  if (E.isLeft(decoded)) for (const { path, message } of decoded.left) report(codeFor(path), message, [...at, ...path])
  const { nodes, state, inputs, start, limits, invariants } = document
  const parsed = parseNodes(isList(nodes) ? nodes : [], [...at, 'nodes'], types, report)
  const ids = parsed.map(({ id }) => id)
  const schema = readSchema(state, parsed, given, [...at, 'state'], predicates, report)
  const needed = D.Document.optional.inputs.is(inputs) ? inputs : []
  needed.forEach((key, index) => {
    const unwritable = whyNoInput(schema, key)
    if (unwritable) report('FIELD_UNKNOWN', unwritable, [...at, 'inputs', index])
  })
  if (isList(start) && start.length === 0)
    report('EDGE_INVALID', '"start" names no node. Leave it out to start at the first.', [...at, 'start'])
  return {
    parsed,
    start: Targets.is(start) ? readTargets(start, [...at, 'start'], new Set(ids), report) : ids.slice(0, 1),
    schema,
    inputs: needed,
    limits: D.Limits.is(limits) ? limits : {},
    invariants: { written: invariants, at: [...at, 'invariants'] },
  }
}

/** `bounded` says that `max_steps` is set, so that a cycle needs no loop. */
export function lowerWorkflow(
  { parsed, start, schema, inputs, invariants }: Outline,
  bounded: boolean,
  around: Omit<LoweringContext, 'schema' | 'flow'>,
  report: Report,
): Graph {
  const ids = new Set(parsed.map(({ id }) => id))
  const wirings = parsed.map((node) => readWiring(node, ids, aboutNode(report, node.id)))
  const flow = buildFlow(wirings, start)
  if (!bounded) checkCycles(flow, parsed, report)
  const prepare = layOverDefaults(schema, inputs)
  const schedule = joinSchedule(flow)
  const setting = { ...around, schema, flow }
  const nodes = new Map(
    parsed.map((node, index) => [node.id, lowerNode(node, entry(wirings, index), setting, aboutNode(report, node.id))]),
  )
  return {
    nodes,
    start,
    schema,
    inputs,
    // The loops' counts are dropped, so that one run's final state can be the next one's input.
    prepare: (input) =>
      prepare(Object.hasOwn(input, LOOP_COUNTS) ? pickKeys(input, (key) => key !== LOOP_COUNTS) : input),
    schedule: (reached) => E.right(schedule(reached)),
    invariants: compileInvariants(
      invariants.written,
      { schema, language: around.language, nodeIds: ids, at: invariants.at },
      report,
    ),
    failFast: true,
    notes: [{ ...LoopCount, owns: (key) => nodes.get(key)?.facts.settings?.['type'] === 'loop' }],
    fieldsNamedAfter: (id) => [decisionKey(id), errorKey(id)],
    flow,
  }
}
