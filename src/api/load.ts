import * as E from 'fp-ts/lib/Either.js'
import { analyse } from '../check/analyse.js'
import { inDocumentOrder } from '../check/sort-findings.js'
import type { LoadEnvironment } from '../dialects/dialect.js'
import type { Graph, Program, Stating } from '../machine/model/graph.js'
import type { State } from '../state/field.js'
import { copyJson } from '../value/copy-json.js'
import { catchFault, type Fault } from '../value/fault.js'
import { type Finding, isError } from '../value/finding.js'
import { fingerprint } from '../value/fingerprint.js'
import { type Json, quote } from '../value/json.js'
import { checkMeasure, freezeAndMeasure } from '../value/measure.js'
import { type DialectName, dialectNamed, recognise } from './dialects.js'

export interface LoadOptions extends Pick<LoadEnvironment, 'predicates' | 'filters' | 'nodes' | 'functions'> {
  /** Default: told from the document's shape. `neuron-flat` is chosen only by name. */
  readonly dialect?: DialectName
  /** The documents that the workflow calls, by id. */
  readonly workflows?: Readonly<Record<string, unknown>>
}

/** Bounds the work on a document whose shared parts would be far more when written out. */
const LARGEST_DOCUMENT = 32 * 2 ** 20

const admitDocument = (outside: unknown, name: string): E.Either<Fault, Json> =>
  catchFault('WORKFLOW_INVALID', () => {
    const document = copyJson(outside, name, 'WORKFLOW_INVALID')
    if (E.isRight(document)) checkMeasure(freezeAndMeasure(document.right), LARGEST_DOCUMENT, 'document')
    return document
  })

export interface Examination {
  readonly findings: Finding[]
  /** There may be one in spite of errors. */
  readonly graph?: Graph
  readonly program?: () => Program
}

/** A workflow that is read twice, as a call's child and as a map's, would have its findings twice. */
const distinct = (findings: readonly Finding[]): Finding[] => [
  ...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values(),
]

function read(
  name: string,
  document: Json,
  { workflows = {}, predicates, filters, nodes, functions }: LoadOptions,
): E.Either<Fault, Examination> {
  const dialect = dialectNamed(name)
  if (E.isLeft(dialect)) return dialect
  const used = new Map<string, Json>()
  let print: string | undefined
  const surroundings: LoadEnvironment = {
    predicates,
    filters,
    nodes,
    functions,
    workflowIds: Object.keys(workflows),
    workflow(id) {
      if (!Object.hasOwn(workflows, id)) return undefined
      const child = admitDocument(workflows[id], `The workflow ${quote(id)}`)
      if (E.isRight(child)) used.set(id, child.right)
      return child
    },
    fingerprint: () => (print ??= fingerprint([name, document, Object.fromEntries(used)])),
  }
  const reading = dialect.right.read(document, surroundings)
  const rules = { own: name === 'native', redefined: (filter: string) => Object.hasOwn(filters ?? {}, filter) }
  const findings = inDocumentOrder(
    distinct([...reading.findings, ...analyse(reading.graphs, reading.findings, rules)]),
    new Map([[undefined, document], ...used]),
  )
  const [graph] = reading.graphs
  if (!graph || findings.some(isError)) return E.right({ findings, graph })
  const program = (): Program =>
    Object.freeze({
      dialect: name,
      fingerprint: surroundings.fingerprint(),
      limits: reading.limits,
      warnings: findings,
      graph,
    })
  return E.right({ findings, graph, program })
}

export function loadWithFindings(outside: unknown, options: LoadOptions | undefined): Examination {
  const result = catchFault('WORKFLOW_INVALID', () => {
    const document = admitDocument(outside, 'The document')
    if (E.isLeft(document)) return document
    const name = options?.dialect === undefined ? recognise(document.right) : E.right(options.dialect)
    return E.isLeft(name) ? name : read(name.right, document.right, options ?? {})
  })
  return E.isLeft(result) ? { findings: [{ ...result.left, severity: 'error', path: [] }] } : result.right
}

/** All that is wrong with a document, without running it. */
export const check = (document: unknown, options?: LoadOptions): Finding[] =>
  loadWithFindings(document, options).findings

/** The type of the state of a document from the builder. */
type StateIn<Document> = unknown extends Document
  ? State
  : Document extends Required<Stating<infer S extends State>>
    ? S
    : State

/** Makes a document ready to run. It is refused, with all its findings, if any of them is an error. */
export function load<Document>(
  document: Document,
  options?: LoadOptions,
): E.Either<Finding[], Program<StateIn<Document>>>
export function load(document: unknown, options?: LoadOptions): E.Either<Finding[], Program> {
  const { findings, program } = loadWithFindings(document, options)
  return program ? E.right(program()) : E.left(findings)
}
