// A parsed file that remembers where its values were written.
import { isObject } from '../value/json.js'
import { roundBounds } from './native-numbers.js'
import type { Parsed, Parser, Reject } from './parser.js'
import { Unreadable } from './unreadable.js'

export type { Extent } from './parser.js'

/**
 * If the file is a native document, its `value` keeps large integers exact. Any other file's does not, as saved runs and the
 * other dialects need. For the input and the answers of a native workflow, take `exactValue`.
 */
export interface Source extends Parsed {
  readonly name: string
  readonly text: string
  readonly lineAt: (offset: number) => Line
}

/** `line` and `column` count from 1. */
export interface Line {
  readonly line: number
  readonly column: number
  readonly text: string
}

function indexLines(text: string): Source['lineAt'] {
  let starts: number[] | undefined
  return (offset) => {
    starts ??= [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)]
    let [low, high] = [0, starts.length - 1]
    while (low < high) {
      const middle = Math.ceil((low + high) / 2)
      if ((starts[middle] ?? 0) <= offset) low = middle
      else high = middle - 1
    }
    const start = starts[low] ?? 0
    return { line: low + 1, column: offset - start + 1, text: text.slice(start, starts[low + 1]).trimEnd() }
  }
}

const EXCERPT_WIDTH = 110

/** The line, or the part of a long one around the column, with a mark under it. */
export function excerpt({ line, column, text }: Line, length = 1): string {
  const from = column + 20 > EXCERPT_WIDTH ? column - 40 : 0
  const shown = text
    .slice(from, from + EXCERPT_WIDTH)
    .replace(/\t/g, ' ')
    .toWellFormed()
  const [opening, closing] = [from > 0 ? '…' : '', text.length > from + EXCERPT_WIDTH ? '…' : '']
  const offset = column - 1 - from
  const mark = ' '.repeat(opening.length + offset) + '^'.repeat(Math.max(1, Math.min(length, shown.length - offset)))
  return `  ${line} | ${opening}${shown}${closing}\n  ${' '.repeat(String(line).length)} | ${mark}`
}

/** Causes that come with pasting, and that a parser's message does not name. */
function hintFor(text: string, line: Line): string {
  if (text.trimStart().startsWith('```')) return ' Remove the ``` lines around it.'
  return line.text.includes('\u00a0') ? ' The line holds a no-break space: type a plain one.' : ''
}

export const isYaml = (name: string): boolean => /\.ya?ml$/i.test(name)

/** With a comment, a directive, a document's marker, an item, or a key outside braces or without double quotes. */
export const beginsAsYaml = (text: string): boolean =>
  /^\s*([#%]|---|-\s|(\[\s*)?\{\s*[\w$'#]|([\w$][\w$./-]*|"[^"\n]*"|'[^'\n]*')[ \t]*:)/.test(text)

export function sourceOf(name: string, written: string, parse: Parser): Source {
  const text = written.replace(/^\uFEFF+/, '').replace(/\r\n?/g, '\n')
  const lineAt = indexLines(text)
  const reject: Reject = (offset, message, code = 'FILE_INVALID') => {
    const line = lineAt(offset)
    throw new Unreadable(
      code,
      `${name}:${line.line}:${line.column}: ${message}${hintFor(text, line)}\n${excerpt(line)}`,
      offset,
    )
  }
  if (text.trim() === '') throw new Unreadable('FILE_INVALID', `${name}:1: There is nothing in it.`)
  if (text.slice(0, 2).includes('\0'))
    throw new Unreadable('FILE_INVALID', `${name}:1: This is not UTF-8 text. Save the file as UTF-8.`)
  const { value, exactValue, locate } = parse(text, reject)
  const isExact = exactValue !== value && isObject(value) && Object.hasOwn(value, 'stepfold')
  return { name, text, lineAt, value: isExact ? roundBounds(exactValue) : value, exactValue, locate }
}

/** YAML if the name ends so, else JSON. The standard input, `-`, goes by its text. Only the parser that is needed is loaded. */
export async function parseSource(name: string, written: string): Promise<Source> {
  const takesYaml = name === '-' ? beginsAsYaml(written) : isYaml(name)
  const { parse } = takesYaml ? await import('./yaml.js') : await import('./json.js')
  return sourceOf(name, written, parse)
}
