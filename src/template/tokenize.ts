import type { Span } from '../value/finding.js'

export type TokenKind = 'text' | 'escape' | '{{' | '}}' | 'name' | 'number' | 'string' | Punctuation | 'unknown'
type Punctuation = '.' | '|' | '(' | ')' | ',' | '[' | ']'

export interface Token extends Span {
  readonly kind: TokenKind
}

const NAME = /[\p{L}_][\p{L}\p{M}\p{Nd}_-]*/uy
const OPENING = /\{\{[ \t\r\n]*[\p{L}_]/uy
const DIGITS = /-?\d+/y
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y

const isBlank = (character: string): boolean =>
  character === ' ' || character === '\n' || character === '\t' || character === '\r'

const isPunctuation = (character: string): character is Punctuation => '.|(),[]'.includes(character)

/** Where a match that begins at `start` ends; `start` itself if there is none. */
function matchEnd(pattern: RegExp, source: string, start: number): number {
  pattern.lastIndex = start
  return pattern.test(source) ? pattern.lastIndex : start
}

export const isName = (text: string): boolean => text !== '' && matchEnd(NAME, text, 0) === text.length

/** A string ends on its own line, so that a lost quote spoils no more than that line. */
function stringAt(source: string, start: number): Token {
  for (let offset = start + 1; offset < source.length && source[offset] !== '\n'; offset++) {
    if (source[offset] === '"') return { kind: 'string', start, end: offset + 1 }
    if (source[offset] === '\\') offset++
  }
  return { kind: 'unknown', start, end: start + 1 }
}

function tokenAt(source: string, start: number, character: string, afterDot: boolean): Token {
  if (character === '}' && source[start + 1] === '}') return { kind: '}}', start, end: start + 2 }
  if (isPunctuation(character)) return { kind: character, start, end: start + 1 }
  if (character === '"') return stringAt(source, start)
  const name = matchEnd(NAME, source, start)
  if (name > start) return { kind: 'name', start, end: name }
  // In `rows.0.1` the digits are two steps, not one fraction.
  const number = matchEnd(afterDot ? DIGITS : NUMBER, source, start)
  return number > start ? { kind: 'number', start, end: number } : { kind: 'unknown', start, end: start + 1 }
}

/** Adds the tokens of one reference, up to its `}}` or the first thing that no reference holds. Gives their end. */
function scanInside(source: string, from: number, tokens: Token[]): number {
  let end = from
  let kind: TokenKind = '{{'
  for (let start = from; start < source.length && kind !== '}}' && kind !== 'unknown';) {
    const character = source.charAt(start)
    if (character === '{' && source[start + 1] === '{') break
    if (isBlank(character)) start++
    else {
      const token = tokenAt(source, start, character, kind === '.')
      tokens.push(token)
      kind = token.kind
      start = end = token.end
    }
  }
  return end
}

const opensReference = (source: string, braces: number): boolean => matchEnd(OPENING, source, braces) > braces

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
  let rest = scanInside(source, 0, tokens)
  while (isBlank(source.charAt(rest))) rest++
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
