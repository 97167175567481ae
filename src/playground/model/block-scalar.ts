// Edits to a YAML text that is written as a block, after `|` or `>`. The yaml library would choose the style, fold
// the lines anew and drop the comment, and all three are the author's.
import type { Span } from '../../value/finding.js'
import { diffTexts, splice } from './splice.js'

/** The style, the indicators of indentation and chomping, and the rest of the line. */
export const BLOCK_HEADER = /^([|>])[\d+-]*(.*)/

/** Characters that can be written only as escapes, between double quotes. */
export const UNPRINTABLE = /[^\P{Cc}\n\t]|\p{Cs}|[\u2028\u2029\ufeff]/u

interface BlockStyle {
  /** The column of the block's key. */
  readonly indent: number
  readonly style?: string
  readonly comment?: string
  /** What each line begins with. */
  readonly margin?: string
}

export function writeBlock(value: string, { indent, style = '|', comment = '', margin }: BlockStyle): string {
  const beginsIndented = /^\n* /.test(value)
  const pad = beginsIndented || !margin ? ' '.repeat(indent + 2) : margin
  const chomping = !value.endsWith('\n') ? '-' : /(^|\n)\n$/.test(value) ? '+' : ''
  // Folding joins two lines, unless either is indented or an empty line parts them.
  const body = style === '>' ? value.replace(/^\S.*(?=\n+\S)/gm, '$&\n') : value
  const lines = value === '' ? [] : body.replace(/\n$/, '').split('\n')
  const header = `${style}${beginsIndented ? '2' : ''}${chomping}${comment}`
  return [header, ...lines.map((line) => line && pad + line)].join('\n')
}

/** Where an offset in the value lies in the written lines. The two differ only in white space. */
function findInBody(body: string, value: string, offset: number): number {
  const before = value.slice(0, offset)
  const letters = [...body.matchAll(/\S/g)].map(({ index }) => index)
  const count = before.replace(/\s/g, '').length
  const gap = before.length - before.trimEnd().length
  if (gap > 0 && /\S/.test(value.charAt(offset))) return letters[count] ?? body.length
  return (letters[count - 1] ?? 0) + 1 + gap
}

interface BlockEdit {
  readonly old: string
  readonly value: string
  readonly indent: number
}

/** The document with the block's value replaced, in several ways, the smallest change first. */
export function listBlockRewrites(text: string, { start, end }: Span, { old, value, indent }: BlockEdit): string[] {
  const written = text.slice(start, end).replace(/\n$/, '')
  const [header = '', style, comment = ''] = BLOCK_HEADER.exec(written) ?? []
  const replaceWith = (block: string, extra = 0): string => splice(text, start, start + written.length + extra, block)
  const quoted = replaceWith(JSON.stringify(value) + comment)
  if (UNPRINTABLE.test(value)) return [quoted]

  const body = written.slice(header.length)
  const margin = /^ +(?=\S)/m.exec(body)?.[0]
  const { from, to, insert } = diffTexts(old, value)
  const indented = insert.replaceAll('\n', `${style === '>' ? '\n' : ''}\n${margin ?? ''}`)
  const inPlace = header + splice(body, findInBody(body, old, from), findInBody(body, old, to), indented)
  const whole = writeBlock(value, { indent, style, comment, margin })
  // A block that keeps its last line ends would take in the empty lines after it.
  const emptyLines = /^\n*(?=\n)/.exec(text.slice(start + written.length))?.[0].length
  return [replaceWith(inPlace), replaceWith(whole), replaceWith(whole, emptyLines), quoted]
}
