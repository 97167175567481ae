import type { Span } from '../value/finding.js'

export type TokenKind = 'text' | 'escape' | '{{' | '}}' | 'name' | 'number' | 'string' | Punctuation | 'unknown'
type Punctuation = '.' | '|' | '(' | ')' | ',' | '[' | ']'

export interface Token extends Span {
  readonly kind: TokenKind
}

const NAME = /[\p{L}_][\p{L}\p{M}\p{Nd}_-]*/uy
const DIGITS = /-?\d+/y
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y

const isBlank = (character: string): boolean =>
  character === ' ' || character === '\n' || character === '\t' || character === '\r'

const isPunctuation = (c: string): c is Punctuation =>
  c === '.' || c === '|' || c === '(' || c === ')' || c === ',' || c === '[' || c === ']'

const toToken = (kind: TokenKind, start: number, end: number): Token => ({ kind, start, end })

function match(kind: TokenKind, pattern: RegExp, source: string, start: number): Token | undefined {
  pattern.lastIndex = start
  return pattern.test(source) ? toToken(kind, start, pattern.lastIndex) : undefined
}

const isAsciiLetter = (unit: number): boolean => (unit >= 0x61 && unit <= 0x7a) || (unit >= 0x41 && unit <= 0x5a)

/** A pattern is slow to start, so it is not used for a name of ASCII letters that plainly ends. */
function matchName(source: string, start: number): Token | undefined {
  let end = start
  while (isAsciiLetter(source.charCodeAt(end))) end++
  const after = source.charAt(end)
  const hasEnded = end > start && (after === '}' || isPunctuation(after) || isBlank(after))
  return hasEnded ? toToken('name', start, end) : match('name', NAME, source, start)
}

export const isName = (text: string): boolean => match('name', NAME, text, 0)?.end === text.length

/** A string ends on its own line, so that a lost quote spoils no more than that line. */
function matchString(source: string, start: number): Token | undefined {
  for (let at = start + 1; at < source.length && source[at] !== '\n'; at += source[at] === '\\' ? 2 : 1)
    if (source[at] === '"') return toToken('string', start, at + 1)
  return undefined
}

/** Braces open a reference if a name follows them. */
const opensReference = (source: string, at: number): boolean =>
  isAsciiLetter(source.charCodeAt(at + 2)) || nextToken(source, toToken('{{', at, at + 2))?.kind === 'name'

/** The next braces that open a reference or are escaped. All before them is text. */
export function findOpening(source: string, from: number): Token | undefined {
  for (let at = source.indexOf('{{', from); at !== -1; at = source.indexOf('{{', at + 1)) {
    if (at > from && source[at - 1] === '\\') return toToken('escape', at - 1, at + 2)
    if (opensReference(source, at)) return toToken('{{', at, at + 2)
  }
  return undefined
}

/** The next token of a reference, which ends with its `}}`, with the first thing that none holds, or before a `{{`. */
export function nextToken(source: string, { kind, end: start }: Token): Token | undefined {
  if (kind === '}}' || kind === 'unknown' || kind === 'escape') return undefined
  let character = source.charAt(start)
  while (isBlank(character)) character = source.charAt(++start)
  if (isPunctuation(character)) return toToken(character, start, start + 1)
  if (character === '}' && source[start + 1] === '}') return toToken('}}', start, start + 2)
  if (character === '' || (character === '{' && source[start + 1] === '{')) return undefined
  // In `rows.0.1` the digits are two steps, not one fraction.
  const token =
    character === '"'
      ? matchString(source, start)
      : (matchName(source, start) ?? match('number', kind === '.' ? DIGITS : NUMBER, source, start))
  return token ?? toToken('unknown', start, start + 1)
}

/** The same for a path, which is a reference without braces. Its end stands for them, as a `}}` of no characters. */
export function nextPathToken(source: string, previous: Token): Token | undefined {
  if (previous.kind === '}}') return undefined
  let start = previous.end
  while (isBlank(source.charAt(start))) start++
  if (start === source.length) return toToken('}}', start, start)
  const token = nextToken(source, previous)
  return token && token.kind !== '}}' ? token : toToken('unknown', start, token?.end ?? source.length)
}

/** The tokens of a template. Any text has some; blanks inside a reference have none. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = []
  for (let done = 0; done < source.length; done = tokens.at(-1)?.end ?? 0) {
    let token = findOpening(source, done)
    const end = token?.start ?? source.length
    if (end > done) tokens.push(toToken('text', done, end))
    for (; token; token = nextToken(source, token)) tokens.push(token)
  }
  return tokens
}

/** How many characters a template's references and escapes have. Counting stops once it is over `most`. */
export function measureReferences(source: string, most: number): number {
  let size = 0
  for (let braces = source.indexOf('{{'); braces !== -1 && size <= most;) {
    const window = source.slice(braces, braces + most + 3)
    let length = 1
    if (source[braces - 1] !== '\\' && opensReference(window, 0))
      for (let token: Token | undefined = toToken('{{', 0, 2); token; token = nextToken(window, token))
        length = token.end
    size += length
    braces = source.indexOf('{{', braces + length)
  }
  return size
}
