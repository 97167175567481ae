import type { Span } from '../value/finding.js'

export type TokenKind = 'text' | 'escape' | '{{' | '}}' | 'name' | 'number' | 'string' | Punctuation | 'unknown'
type Punctuation = '.' | '|' | '(' | ')' | ',' | '[' | ']'

export interface Token extends Span {
  readonly kind: TokenKind
}

const NAME = /[\p{L}_][\p{L}\p{M}\p{Nd}_-]*/uy
const DIGITS = /-?\d+/y
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y

const isBlank = (unit: number): boolean => unit === 0x20 || unit === 0x0a || unit === 0x09 || unit === 0x0d

const isPunctuation = (character: string): character is Punctuation => '.|(),[]'.includes(character)

/** Where a match that begins at `start` ends; `start` itself if there is none. */
function endOf(pattern: RegExp, source: string, start: number): number {
  pattern.lastIndex = start
  return pattern.test(source) ? pattern.lastIndex : start
}

export const isName = (text: string): boolean => text !== '' && endOf(NAME, text, 0) === text.length

function skipBlanks(source: string, from: number): number {
  let offset = from
  while (isBlank(source.charCodeAt(offset))) offset++
  return offset
}

/** A string ends on its own line, so that a lost quote spoils no more than that line. */
function stringAt(source: string, start: number): Token {
  for (let offset = start + 1; offset < source.length && source[offset] !== '\n'; offset++) {
    if (source[offset] === '"') return { kind: 'string', start, end: offset + 1 }
    if (source[offset] === '\\') offset++
  }
  return { kind: 'unknown', start, end: start + 1 }
}

function tokenAt(source: string, start: number, afterDot: boolean): Token {
  const character = source.charAt(start)
  if (character === '}' && source[start + 1] === '}') return { kind: '}}', start, end: start + 2 }
  if (isPunctuation(character)) return { kind: character, start, end: start + 1 }
  if (character === '"') return stringAt(source, start)
  const name = endOf(NAME, source, start)
  if (name > start) return { kind: 'name', start, end: name }
  // In `rows.0.1` the digits are two steps, not one fraction.
  const number = endOf(afterDot ? DIGITS : NUMBER, source, start)
  return number > start ? { kind: 'number', start, end: number } : { kind: 'unknown', start, end: start + 1 }
}

/** Adds the tokens of one reference, up to its `}}` or the first thing that no reference holds. Gives their end. */
function scanInside(source: string, from: number, tokens: Token[]): number {
  let end = from
  for (let start = skipBlanks(source, end); start < source.length; start = skipBlanks(source, end)) {
    if (source[start] === '{' && source[start + 1] === '{') break
    const token = tokenAt(source, start, tokens[tokens.length - 1]?.kind === '.')
    tokens.push(token)
    end = token.end
    if (token.kind === '}}' || token.kind === 'unknown') break
  }
  return end
}

function opensReference(source: string, braces: number): boolean {
  const first = skipBlanks(source, braces + 2)
  return endOf(NAME, source, first) > first
}

/** The tokens of a template. Any text has some; blanks inside a reference have none. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = []
  let done = 0
  for (let braces = source.indexOf('{{'); braces !== -1; braces = source.indexOf('{{', Math.max(done, braces + 1))) {
    const escaped = braces > done && source[braces - 1] === '\\'
    if (!escaped && !opensReference(source, braces)) continue
    const start = escaped ? braces - 1 : braces
    if (start > done) tokens.push({ kind: 'text', start: done, end: start })
    tokens.push({ kind: escaped ? 'escape' : '{{', start, end: braces + 2 })
    done = escaped ? braces + 2 : scanInside(source, braces + 2, tokens)
  }
  if (done < source.length) tokens.push({ kind: 'text', start: done, end: source.length })
  return tokens
}

/** The tokens of a path, which is the inside of a reference. */
export function tokenizePath(source: string): Token[] {
  const tokens: Token[] = []
  const rest = skipBlanks(source, scanInside(source, 0, tokens))
  if (rest < source.length) tokens.push({ kind: 'unknown', start: rest, end: source.length })
  return tokens
}

/** How many characters a template's references and escapes have. Counting stops once it is over `most`. */
export function measureReferences(source: string, most: number): number {
  let size = 0
  for (let braces = source.indexOf('{{'); braces !== -1 && size <= most;) {
    const window = source.slice(braces, braces + most + 3)
    const length = source[braces - 1] !== '\\' && opensReference(window, 0) ? scanInside(window, 2, []) : 1
    size += length
    braces = source.indexOf('{{', braces + length)
  }
  return size
}
