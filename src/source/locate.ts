// Findings with the file, the line and the text that they are about.
import type { Finding, DocumentPath } from '../value/finding.js'
import { follow } from '../value/path.js'
import type { MaybeJson } from '../value/json.js'
import { excerpt, type Source } from './source.js'

/** The files of a workflow: its own, and those of its children by id. */
export interface Sources {
  readonly main: Source
  readonly children: ReadonlyMap<string, Source>
}

export interface LocatedFinding extends Finding {
  readonly file?: string
  readonly line?: number
  readonly column?: number
  readonly excerpt?: string
}

export const valueAt = ({ value }: Pick<Source, 'value'>, place: DocumentPath): MaybeJson =>
  follow(
    value as MaybeJson,
    place.map((step) => ({ key: String(step), index: Number(step) })),
  )

/** The offset and length to mark: the span inside a template if it can be found, else the key or the value. */
export function rangeOf(source: Source, { path = [], span }: Finding): readonly [number, number] {
  const { start, end, key, exact } = source.locate(path)
  const template = valueAt(source, path)
  if (exact && span && typeof template === 'string') {
    // Escapes and folded lines shift offsets, so the span is found by its text: the same occurrence of it.
    const piece = template.slice(span.start, span.end)
    const occurrence = template.slice(0, span.start).split(piece).length
    const written = source.text.slice(start, end)
    const spelt = [piece, JSON.stringify(piece).slice(1, -1)].find(
      (form) => form !== '' && written.split(form).length > occurrence,
    )
    if (spelt) return [start + written.split(spelt, occurrence).join(spelt).length, spelt.length]
  }
  const from = key ?? start
  return [from, exact ? end - from : 1]
}

export function locateFinding({ main, children }: Sources, finding: Finding): LocatedFinding {
  const source = finding.workflow === undefined ? main : children.get(finding.workflow)
  if (!source) return finding
  const [offset, length] = rangeOf(source, finding)
  const line = source.lineAt(offset)
  return { ...finding, file: source.name, line: line.line, column: line.column, excerpt: excerpt(line, length) }
}
