// Reads a native document and every workflow that it calls, each once.
import * as E from 'fp-ts/lib/Either.js'
import type { Graph } from '../../machine/model/graph.js'
import { DEFAULT_LIMITS } from '../../machine/model/limits.js'
import { BUILT_IN_NODES } from '../../nodes/builtin.js'
import { checkTemplateText } from '../../nodes/compile/template-limit.js'
import { withUserFilters } from '../../template/filters/user.js'
import { nativeLanguage } from '../../template/language.js'
import type { DocumentPath, Finding } from '../../value/finding.js'
import { describe, freezeDeeply, isObject, type Json, type JsonObject, quote } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import type { LoadEnvironment, Reading } from '../dialect.js'
import type { LoweringContext } from './lower.js'
import type { Report } from './report.js'
import { lowerWorkflow, type Outline, readOutline } from './workflow.js'

interface Job {
  readonly outline: Outline
  /** The id in `workflows` of the document that holds it. */
  readonly workflow: string | undefined
  graph?: Graph
}

export const isNative = (document: JsonObject): boolean => Object.hasOwn(document, 'stepfold')

export function readNative(document: Json, environment: LoadEnvironment, lint?: LoweringContext['lint']): Reading {
  const types = new Map([...BUILT_IN_NODES, ...Object.entries(environment.nodes ?? {})])
  const language = {
    ...nativeLanguage,
    filters: withUserFilters(nativeLanguage.filters, environment.filters, (value) => freezeDeeply(value)),
  }
  const findings: Finding[] = []
  const jobs: Job[] = []
  const named = new Map<string, Job>()

  const reportIn =
    (workflow: string | undefined): Report =>
    (code, message, path, { severity = 'error', node, span } = {}) =>
      void findings.push({
        code,
        severity,
        message,
        ...(node !== undefined && { node }),
        path,
        ...(span && { span }),
        ...(workflow !== undefined && { workflow }),
      })

  function enlist(child: JsonObject, at: DocumentPath, given: readonly string[], workflow: string | undefined): Job {
    const job = {
      outline: readOutline(child, at, given, { types, predicates: environment.predicates }, reportIn(workflow)),
      workflow,
    }
    jobs.push(job)
    return job
  }

  function enlistNamed(id: string, at: DocumentPath, given: readonly string[], report: Report): Job | undefined {
    const key = JSON.stringify([id, given])
    if (named.has(key)) return named.get(key)
    const child = environment.workflow(id)
    const advice = (): string =>
      suggest(id, environment.workflowIds) || ' Pass it in the `workflows` option, or with --with ID=FILE.'
    if (!child) return void report('NODE_INVALID', `There is no workflow ${quote(id)}.${advice()}`, at)
    if (E.isLeft(child)) return void report(child.left.code, child.left.message, at)
    if (!isObject(child.right))
      return void report(
        'WORKFLOW_INVALID',
        `The workflow ${quote(id)} is ${describe(child.right)}, not a document.`,
        at,
      )
    const tooLarge = checkTemplateText(child.right)
    if (tooLarge) return void report(tooLarge.code, tooLarge.message, at)
    return named.set(key, enlist(child.right, [], given, id)).get(key)
  }

  const childrenOf =
    ({ workflow }: Job): LoweringContext['child'] =>
    (child, at, given, report) => {
      const job = typeof child === 'string' ? enlistNamed(child, at, given, report) : enlist(child, at, given, workflow)
      return job && { graph: () => job.graph as Graph, schema: job.outline.schema, inputs: job.outline.inputs }
    }

  if (!isObject(document)) {
    reportIn(undefined)(
      'WORKFLOW_INVALID',
      `Expected a document, an object with "stepfold" and "nodes"; found ${describe(document)}.`,
      [],
    )
    return { findings, graphs: [], limits: DEFAULT_LIMITS }
  }
  const tooLarge = checkTemplateText(document)
  if (tooLarge) {
    reportIn(undefined)(tooLarge.code, tooLarge.message, [])
    return { findings, graphs: [], limits: DEFAULT_LIMITS }
  }
  if (!isNative(document))
    reportIn(undefined)('WORKFLOW_INVALID', 'The version of the format is missing: add "stepfold": 1.', ['stepfold'])
  const { limits } = enlist(document, [], [], undefined).outline

  const graphs: Graph[] = []
  // Lowering a workflow adds its children to the list.
  for (const job of jobs) {
    const bounded = (limits.max_steps ?? job.outline.limits.max_steps) !== undefined
    const graph = lowerWorkflow(
      job.outline,
      bounded,
      { environment, language, lint, child: childrenOf(job) },
      reportIn(job.workflow),
    )
    graphs.push((job.graph = { ...graph, workflow: job.workflow }))
  }
  return { findings, graphs, limits: Object.freeze({ ...DEFAULT_LIMITS, ...limits }) }
}
