// All that the core can say of a draft without running it.
import * as E from 'fp-ts/lib/Either.js'
import { type DialectName, recognise } from '../../api/dialects.js'
import { loadWithFindings, type LoadOptions } from '../../api/load.js'
import type { Program } from '../../machine/model/graph.js'
import { rangeOf } from '../../source/locate.js'
import type { Source } from '../../source/source.js'
import { Unreadable } from '../../source/unreadable.js'
import { messageOf } from '../../value/fault.js'
import { type Finding, isError, type Span } from '../../value/finding.js'
import type { Json } from '../../value/json.js'
import { buildCanvasGraph } from './canvas.js'
import { type Draft, chooseFileName, parse } from './draft.js'
import { findNodeAt, type Outline, buildOutline } from './outline.js'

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

/** What a reader threw, without the file's name and the excerpt: the page shows the place itself. */
export const describeParseError = (thrown: unknown): string =>
  (messageOf(thrown).split('\n', 1)[0] ?? '').replace(/^.*?:\d+(:\d+)?: /, '')

function toSyntaxFinding(thrown: unknown, text: string): PlacedFinding {
  const start = thrown instanceof Unreadable ? (thrown.offset ?? 0) : 0
  const range = { start, end: Math.min(start + 1, text.length) }
  const line = text.slice(0, start).split('\n').length
  return { code: 'FILE_INVALID', severity: 'error', message: describeParseError(thrown), range, line }
}

function place(finding: Finding, source: Source, outline: Outline | undefined): PlacedFinding {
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
  return { text, source, children, options, findings: sorted, outline, program: program?.() }
}
