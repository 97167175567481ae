// From a document to its findings and, if none is an error, a program. The entry points say which dialects there are.
import * as E from 'fp-ts/lib/Either.js'
import { analyse, type AnalysisOptions } from '../check/analyse.js'
import { sortFindings } from '../check/sort-findings.js'
import type { Dialect, LoadEnvironment } from '../dialects/dialect.js'
import type { Graph, Program, Stating } from '../machine/model/graph.js'
import type { State } from '../state/field.js'
import { copyJson } from '../value/copy-json.js'
import { callUserCode, fail, type Fault } from '../value/fault.js'
import { type Finding, isError } from '../value/finding.js'
import { fingerprint } from '../value/fingerprint.js'
import { type Json, quote } from '../value/json.js'
import { freezeAndMeasure } from '../value/measure.js'

/** What a document may name that is not in it. */
export interface ReadOptions extends Pick<LoadEnvironment, 'predicates' | 'filters' | 'nodes' | 'functions'> {
  /** The documents that the workflow calls, by id. */
  readonly workflows?: Readonly<Record<string, unknown>>
}

/** How a document is read, and how closely it is looked at. */
export interface DocumentReader extends Pick<Dialect, 'read'>, Pick<AnalysisOptions, 'findWarnings'> {
  readonly dialect: string
}

export interface LoadResult {
  readonly findings: Finding[]
  /** There may be one in spite of errors. */
  readonly graph?: Graph
  readonly program?: () => Program
}

/** The type of the state of a document from the builder. */
export type StateIn<Document> = unknown extends Document
  ? State
  : Document extends Required<Stating<infer S extends State>>
    ? S
    : State

/** Bounds the work on a document whose shared parts would be far more when written out. */
const LARGEST_DOCUMENT = 32 * 2 ** 20

const copyDocument = (outside: unknown, name: string): E.Either<Fault, Json> =>
  E.flatMap(copyJson(outside, name, 'WORKFLOW_INVALID'), (document) => {
    if (freezeAndMeasure(document).size <= LARGEST_DOCUMENT) return E.right(document)
    const advice = 'Use fewer aliases, or give large data as input.'
    return fail(
      'LIMIT_EXCEEDED',
      `${name} is over ${LARGEST_DOCUMENT} characters once its YAML aliases are written out. ${advice}`,
    )
  })

/** Reading the options may run the user's getters, so it is done once, here. */
const copyOptions = (given: ReadOptions | undefined): E.Either<Fault, ReadOptions> =>
  callUserCode('WORKFLOW_INVALID', () => {
    const { workflows, predicates, filters, nodes, functions } = given ?? {}
    const records = Object.entries({ workflows, predicates, filters, nodes }).filter(([, record]) => record)
    const copies = records.map(([option, record]) => [option, { ...record }] as const)
    return { ...Object.fromEntries(copies), ...(functions && { functions: [...functions] }) }
  })

/** A workflow that is read twice, as a call's child and as a map's, would have its findings twice. */
const distinct = (findings: readonly Finding[]): Finding[] => [
  ...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values(),
]

function read(reader: DocumentReader, document: Json, { workflows = {}, ...code }: ReadOptions): LoadResult {
  const { dialect, findWarnings } = reader
  const used = new Map<string, Json>()
  let print: string | undefined
  const environment: LoadEnvironment = {
    ...code,
    workflowIds: Object.keys(workflows),
    workflow(id) {
      if (!Object.hasOwn(workflows, id)) return undefined
      const child = copyDocument(workflows[id], `The workflow ${quote(id)}`)
      if (E.isRight(child)) used.set(id, child.right)
      return child
    },
    fingerprint: () => (print ??= fingerprint([dialect, document, Object.fromEntries(used)])),
  }
  const reading = reader.read(document, environment)
  const rules = { isNative: dialect === 'native', findWarnings }
  const findings = sortFindings(
    distinct([...reading.findings, ...analyse(reading.graphs, reading.findings, rules)]),
    new Map([[undefined, document], ...used]),
  )
  const [graph] = reading.graphs
  if (!graph || findings.some(isError)) return { findings, graph }
  const source = Object.freeze({ ...code, workflow: document, workflows: Object.freeze(Object.fromEntries(used)) })
  const program = { dialect, limits: reading.limits, warnings: findings, graph, source }
  return { findings, graph, program: () => Object.freeze({ ...program, fingerprint: environment.fingerprint() }) }
}

const refuse = (fault: Fault): LoadResult => ({ findings: [{ ...fault, severity: 'error', path: [] }] })

export function readDocument(
  outside: unknown,
  given: ReadOptions | undefined,
  pickReader: (document: Json) => E.Either<Fault, DocumentReader>,
): LoadResult {
  const document = copyDocument(outside, 'The document')
  if (E.isLeft(document)) return refuse(document.left)
  const options = copyOptions(given)
  if (E.isLeft(options)) return refuse(options.left)
  const reader = pickReader(document.right)
  return E.isLeft(reader) ? refuse(reader.left) : read(reader.right, document.right, options.right)
}

/** The program, or else all the findings. Its state has the type that the document promises. */
export const toProgram = <Document>({
  findings,
  program,
}: LoadResult): E.Either<Finding[], Program<StateIn<Document>>> =>
  program ? E.right(program() as Program<StateIn<Document>>) : E.left(findings)
