// Reads a Studio file and every workflow that it calls, each once.
import * as E from 'fp-ts/lib/Either.js'
import { indexCallers } from '../../check/dataflow/calls.js'
import type { Graph } from '../../machine/model/graph.js'
import { DEFAULT_LIMITS } from '../../machine/model/limits.js'
import type { Language } from '../../template/language.js'
import { equal } from '../../value/equality.js'
import { type Finding, isError } from '../../value/finding.js'
import { type Json, type MaybeJson, quote } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import type { LoadEnvironment, Reading } from '../dialect.js'
import type { Report } from '../native/report.js'
import { about, type Canvas, graphIn, isAgentFile, readCanvas } from './document.js'
import { EMPTY_GRAPH, lower } from './lower.js'
import type { Callee } from './nodes/define.js'
import { anyText } from './print.js'
import { validate } from './validate.js'
import { getMember } from './values.js'
import { addWarnings } from './warnings/index.js'

const LIMITS = Object.freeze({ ...DEFAULT_LIMITS, max_depth: 3 })

interface Job {
  readonly document: Json
  /** Its id in `workflows`. Absent for the main document. */
  readonly workflow?: string
  readonly findings: Finding[]
  canvas?: Canvas
  /** Only a valid document has one. */
  graph?: Graph
}

const reportOn =
  ({ findings }: Job, usual: Finding['severity'] = 'error'): Report =>
  (code, message, path, { severity = usual, node, span } = {}) =>
    void findings.push({ code, severity, message, ...(node !== undefined && { node }), path, ...(span && { span }) })

/** Remembers each answer, so that a document is copied once however many nodes name it. */
function once<A>(find: (id: string) => A): (id: string) => A {
  const found = new Map<string, A>()
  return (id) => (found.has(id) ? found : found.set(id, find(id))).get(id) as A
}

export function readStudio(document: Json, environment: LoadEnvironment, language: Language): Reading {
  const jobs: Job[] = [{ document, findings: [] }]
  const documentOf = once(environment.workflow)

  const callee = once((workflow): Callee => {
    const child = documentOf(workflow)
    const job: Job = { document: child && E.isRight(child) ? child.right : null, workflow, findings: [] }
    jobs.push(job)
    return {
      graph: () => job.graph ?? EMPTY_GRAPH,
      whyInvalid: () => (job.graph ? undefined : job.findings[0]?.message),
    }
  })

  function savedAgent(id: string): MaybeJson {
    const file = documentOf(`agent:${id}`)
    return file && E.isRight(file) && isAgentFile(file.right) ? getMember(file.right, 'definition') : undefined
  }

  function validateCalls(canvas: Canvas, job: Job, report: Report): void {
    const whyWrong = once((id): [code: string, message: string] | undefined => {
      const child = documentOf(id)
      const advice = suggest(id, environment.workflowIds) || ` Pass it in \`workflows\`, or with --with ID=FILE.`
      if (!child) return ['NODE_INVALID', `There is no workflow ${quote(id)}.${advice}`]
      if (E.isLeft(child)) return [child.left.code, child.left.message]
      // The main document has no id, so it is known by its graph.
      const itself = job.workflow === undefined ? equal(graphIn(child.right), graphIn(document)) : id === job.workflow
      return itself ? ['NODE_INVALID', `The workflow ${quote(id)} is this one, which may not call itself.`] : undefined
    })
    for (const node of canvas.nodes.values()) {
      const wrong = node.type === 'run_workflow' && node.link && whyWrong(anyText(node.link.id))
      if (wrong) about(node, report)(...wrong, node.link.setting)
    }
  }

  function read(job: Job): void {
    const report = reportOn(job)
    const canvas = (job.canvas = readCanvas(job.document, report))
    if (!canvas) return
    validate(canvas, report)
    validateCalls(canvas, job, report)
    if (job.findings.some(isError)) return
    const graph = (): Graph => job.graph ?? EMPTY_GRAPH
    job.graph = { ...lower({ canvas, language, graph, callee, savedAgent }, report), workflow: job.workflow }
  }

  // Lowering a workflow adds its children to the list.
  for (const job of jobs) read(job)
  const graphs = jobs.flatMap(({ graph }) => graph ?? [])
  const callers = indexCallers(graphs)
  for (const job of jobs)
    if (job.canvas && job.graph)
      addWarnings(job.canvas, job.graph, callers.get(job.graph) ?? [], reportOn(job, 'warning'))
  // Studio validates a child only when it is called, so its faults leave the parent valid.
  const findings = jobs.flatMap(({ workflow, findings }) =>
    workflow === undefined
      ? findings
      : findings.map((finding): Finding => ({ ...finding, severity: 'warning', workflow })),
  )
  return { findings, graphs, limits: LIMITS }
}
