// Edits to a document's text that touch only the value in question, so that its layout and comments stay.
import { valueAt } from '../../source/locate.js'
import { type Extent, isYaml, type Source } from '../../source/source.js'
import { equal } from '../../value/equality.js'
import type { DocumentPath } from '../../value/finding.js'
import { type MaybeJson, isList, isObject, type Json } from '../../value/json.js'
import { BLOCK_HEADER, listBlockRewrites } from './block-scalar.js'
import { parse } from './draft.js'
import { serialiseInline, listSerialisations } from './serialise-value.js'
import { splice } from './splice.js'

export type Edit =
  /** Replaces a value, or adds a member or a last item. */
  | { readonly op: 'set'; readonly at: DocumentPath; readonly value: Json }
  | { readonly op: 'remove'; readonly at: DocumentPath }
  | { readonly op: 'rename'; readonly at: DocumentPath; readonly key: string }

const listKeys = (value: MaybeJson): (string | number)[] =>
  isList(value) ? value.map((_, index) => index) : isObject(value) ? Object.keys(value) : []

const lineStart = (text: string, offset: number): number => text.lastIndexOf('\n', offset - 1) + 1
const lineEnd = (text: string, offset: number): number => (text + '\n').indexOf('\n', offset)
const findStart = ({ key, start }: Extent): number => key ?? start

/** Without the line end that the extent of a YAML block includes. */
const findEnd = (text: string, { start, end }: Extent): number => start + text.slice(start, end).trimEnd().length

/** An object or a list, and where its members are, in the order of the text. */
function locateContainer(source: Source, at: DocumentPath): { extent: Extent; members: Extent[]; bracketed: boolean } {
  const extent = source.locate(at)
  const members = listKeys(valueAt(source, at)).map((step) => source.locate([...at, step]))
  return {
    extent,
    members: members.filter(({ exact }) => exact).sort((a, b) => a.start - b.start),
    bracketed: /[[{]/.test(source.text.charAt(extent.start)),
  }
}

/** What may follow a member between brackets: a comma, spaces and a comment. */
function readTrailer(text: string, from: number): { end: number; hasComma: boolean; endsLine: boolean } {
  const [trailer = '', comma] = /^[ \t]*(,?)[ \t]*(#.*)?/.exec(text.slice(from)) ?? []
  const end = from + trailer.length
  return { end, hasComma: comma === ',', endsLine: end === lineEnd(text, from) }
}

function replaceValue(source: Source, at: DocumentPath, value: Json): string[] {
  const { text, name, locate } = source
  const extent = locate(at)
  const [end, key] = [findEnd(text, extent), findStart(extent)]
  const indent = key - lineStart(text, key) - (extent.key === undefined ? 2 : 0)
  const old = valueAt(source, at)
  if (typeof old === 'string' && typeof value === 'string' && BLOCK_HEADER.test(text.slice(extent.start)))
    return listBlockRewrites(text, extent, { old, value, indent: Math.max(indent, 0) })
  const gap = extent.start === end && text[end - 1] === ':' ? ' ' : ''
  return listSerialisations(value, text.slice(extent.start, end), isYaml(name), Math.max(indent, 0)).map((spelt) =>
    splice(text, extent.start, end, gap + spelt),
  )
}

/** `end` is where the last member ends, and `lead` is what stands before it on its line. */
function addBetweenBrackets(text: string, end: number, lead: string, entry: string): string {
  const trailer = readTrailer(text, end)
  if (lead.trim() !== '' || !trailer.endsLine) return splice(text, end, end, `, ${entry}`)
  const added = splice(text, trailer.end, trailer.end, `\n${lead}${entry}${trailer.hasComma ? ',' : ''}`)
  return trailer.hasComma ? added : splice(added, end, end, ',')
}

function addMember(source: Source, at: DocumentPath, value: Json): string[] {
  const { text } = source
  const [step, yaml] = [at.at(-1), isYaml(source.name)]
  const { extent, members, bracketed } = locateContainer(source, at.slice(0, -1))
  const entry = (typeof step === 'string' ? `${serialiseInline(step, yaml)}: ` : '') + serialiseInline(value, yaml)
  const last = members.at(-1)
  if (!last) return [splice(text, extent.start + 1, extent.start + 1, typeof step === 'string' ? ` ${entry} ` : entry)]
  const end = findEnd(text, last)
  const lead = text.slice(lineStart(text, findStart(last)), findStart(last))
  if (bracketed) return [addBetweenBrackets(text, end, lead, entry)]
  const column = extent.start - lineStart(text, extent.start)
  const line = `\n${' '.repeat(column)}${typeof step === 'string' ? '' : '- '}${entry}`
  return [splice(text, lineEnd(text, end), lineEnd(text, end), line)]
}

/** Takes a member out with its own comment, and leaves those of the others where they are. */
function removeBetweenBrackets(text: string, gone: Extent, before: Extent | undefined): string {
  const [from, trailer] = [findStart(gone), readTrailer(text, findEnd(text, gone))]
  const beginsLine = text.slice(lineStart(text, from), from).trim() === ''
  if (before && !beginsLine) return splice(text, findEnd(text, before), findEnd(text, gone), '')
  const removed =
    beginsLine && trailer.endsLine
      ? splice(text, lineStart(text, from), trailer.end + 1, '')
      : splice(text, from, trailer.end, '')
  if (!before || trailer.hasComma) return removed
  const comma = text.indexOf(',', findEnd(text, before))
  return splice(removed, comma, comma + 1, '')
}

function removeMember(source: Source, at: DocumentPath): string[] {
  const { text } = source
  const { extent, members, bracketed } = locateContainer(source, at.slice(0, -1))
  const gone = source.locate(at)
  const index = members.findIndex(({ start }) => start === gone.start)
  const [before, after] = [members[index - 1], members[index + 1]]
  if (!before && !after)
    return [splice(text, extent.start, findEnd(text, extent), typeof at.at(-1) === 'string' ? '{}' : '[]')]
  const tight = before
    ? splice(text, findEnd(text, before), findEnd(text, gone), '')
    : splice(text, findStart(gone), findStart(after ?? gone), '')
  if (bracketed) return [removeBetweenBrackets(text, gone, before), tight]
  const from = lineStart(text, gone.key ?? text.lastIndexOf('-', gone.start - 1))
  return [splice(text, from, lineEnd(text, findEnd(text, gone)) + 1, ''), tight]
}

function renameKey({ text, name, locate }: Source, at: DocumentPath, key: string): string[] {
  const { key: from = 0, start } = locate(at)
  const [old = ''] = /^("(\\.|[^"\\])*"|'(''|[^'])*'|.*?(?=\s*:(\s|$)))/.exec(text.slice(from, start)) ?? []
  return [splice(text, from, from + old.length, serialiseInline(key, isYaml(name)))]
}

/** What the container of the edited place must hold afterwards. */
function applyToValue(container: MaybeJson, edit: Edit): Json {
  const step = edit.at.at(-1)
  if (isList(container)) return container.toSpliced(Number(step), 1, ...(edit.op === 'set' ? [edit.value] : []))
  const members = Object.entries(isObject(container) ? container : {})
  if (edit.op === 'set') return Object.fromEntries<Json>([...members, [String(step), edit.value]])
  if (edit.op === 'remove') return Object.fromEntries(members.filter(([key]) => key !== step))
  return Object.fromEntries(members.map(([key, value]) => [key === step ? edit.key : key, value]))
}

function listCandidates(source: Source, edit: Edit): string[] {
  if (!source.locate(edit.at.slice(0, -1)).exact) return []
  if (!source.locate(edit.at).exact) return edit.op === 'set' ? addMember(source, edit.at, edit.value) : []
  if (edit.op === 'set') return replaceValue(source, edit.at, edit.value)
  return edit.op === 'remove' ? removeMember(source, edit.at) : renameKey(source, edit.at, edit.key)
}

/** The first candidate text that parses to the edited value. Undefined if there is none, as behind a YAML alias. */
export function rewrite(source: Source, edit: Edit): string | undefined {
  const around = edit.at.slice(0, -1)
  const wanted = applyToValue(valueAt(source, around), edit)
  return listCandidates(source, edit).find((text) => {
    try {
      return equal(valueAt(parse(source.name, text), around), wanted)
    } catch {
      return false
    }
  })
}
