// Parses, checks and loads a draft.
import * as E from 'fp-ts/lib/Either.js'
import { type DialectName, recognise } from '../../api/dialects.js'
import { loadWithFindings, type LoadOptions } from '../../api/load.js'
import type { Program } from '../../machine/model/graph.js'
import { rangeOf, valueAt } from '../../source/locate.js'
import type { Source } from '../../source/source.js'
import { Unreadable } from '../../source/unreadable.js'
import { messageOf } from '../../value/fault.js'
import { type DocumentPath, type Finding, isError, type Span } from '../../value/finding.js'
import { type Json, type MaybeJson, quote } from '../../value/json.js'
import { buildCanvasGraph } from './canvas.js'
import { type Draft, chooseFileName, parse } from './draft.js'
import { findNodeAt, isWithin, type Outline, buildOutline } from './outline.js'

/** A finding, with the drawn node that it leads to, and its range and line in the main text. */
export interface PlacedFinding extends Finding {
  readonly range?: Span
  readonly line?: number
}

export interface Analysis {
  /** The text that was analysed. */
  readonly text: string
  /** Absent if the text does not parse. */
  readonly source?: Source
  readonly children: ReadonlyMap<string, Source>
  readonly options: LoadOptions
  /** Errors first. */
  readonly findings: readonly PlacedFinding[]
  readonly outline?: Outline
  readonly program?: Program
}

/** A parser's message, without the file's name and the excerpt: the page shows the place itself. */
export const describeParseError = (thrown: unknown): string =>
  (messageOf(thrown).split('\n', 1)[0] ?? '').replace(/^.*?:\d+(:\d+)?: /, '')

function toSyntaxFinding(thrown: unknown, text: string): PlacedFinding {
  const start = thrown instanceof Unreadable ? (thrown.offset ?? 0) : 0
  const range = { start, end: Math.min(start + 1, text.length) }
  const line = text.slice(0, start).split('\n').length
  return { code: 'FILE_INVALID', severity: 'error', message: describeParseError(thrown), range, line }
}

const toDuplicateFinding = (id: string): PlacedFinding => ({
  code: 'WORKFLOW_INVALID',
  severity: 'error',
  message: `Two children have the id ${quote(id)}. Change or remove one under Children.`,
  workflow: id,
})

/** The core advises passing a missing child from code or from the command line. Here it is added in a dialog. */
const adviseForPage = (message: string): string =>
  message.replace(/Pass it in .*--with ID=FILE\./, 'Add its file under Children.')

function place(found: Finding, source: Source, outline: Outline | undefined): PlacedFinding {
  const finding = { ...found, message: adviseForPage(found.message) }
  const node = (outline && findNodeAt(outline, finding)?.name) ?? finding.node
  if (finding.workflow !== undefined) return { ...finding, node }
  const [start, length] = rangeOf(source, finding)
  const end = Math.min(start + Math.max(length, 0), source.text.length)
  return { ...finding, node, range: { start, end }, line: source.lineAt(start).line }
}

export function analyse(draft: Pick<Draft, 'name' | 'text' | 'children' | 'dialect'>): Analysis {
  const { text } = draft
  const children = new Map<string, Source>()
  const faults: PlacedFinding[] = []
  for (const child of draft.children) {
    if (children.has(child.id)) faults.push(toDuplicateFinding(child.id))
    try {
      children.set(child.id, parse(chooseFileName(child), child.text))
    } catch (thrown) {
      faults.push({ ...toSyntaxFinding(thrown, child.text), range: undefined, workflow: child.id })
    }
  }
  let source: Source
  try {
    source = parse(chooseFileName(draft), text)
  } catch (thrown) {
    return { text, children, options: {}, findings: [toSyntaxFinding(thrown, text)] }
  }
  const recognised = recognise(source.value as Json)
  const dialect = draft.dialect ?? (E.isRight(recognised) ? recognised.right : undefined)
  const options = {
    dialect: dialect as DialectName | undefined,
    workflows: Object.fromEntries([...children].map(([id, { value }]) => [id, value])),
  }
  const { findings, graph: lowered, program } = loadWithFindings(source.value, options)
  const isStudio = dialect?.startsWith('neuron') && !findings.some(({ code }) => code === 'LIMIT_EXCEEDED')
  const graph = lowered ?? (isStudio ? buildCanvasGraph(source.value as Json) : undefined)
  const outline = graph && buildOutline(graph)
  const all = [...faults, ...findings.map((finding) => place(finding, source, outline))]
  const sorted = [...all.filter(isError), ...all.filter((finding) => !isError(finding))]
  return {
    text,
    source,
    children,
    options,
    findings: sorted,
    outline,
    program: faults.length === 0 ? program?.() : undefined,
  }
}

/** The findings about one setting, and the value that it had when they were found. */
export function listFindingsAt(
  { source, children, findings }: Analysis,
  workflow: string | undefined,
  at: DocumentPath,
): { readonly value: MaybeJson; readonly findings: readonly Finding[] } {
  const document = workflow === undefined ? source : children.get(workflow)
  return {
    value: document && valueAt(document, at),
    findings: findings.filter((finding) => finding.workflow === workflow && isWithin(finding.path ?? [], at)),
  }
}
