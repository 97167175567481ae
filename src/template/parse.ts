// A recursive-descent parser for the grammar in spec/templates.md.
import type { Span } from '../value/finding.js'
import { quote } from '../value/json.js'
import { isLargeInteger } from '../value/parse-json.js'
import { segment, toSegment } from '../value/path.js'
import {
  type Argument,
  type Broken,
  type FilterCall,
  isExpression,
  type Part,
  type Problem,
  type Reference,
  type Scalar,
  type Step,
} from './syntax.js'
import { findOpening, nextPathToken, nextToken, type Token, type TokenKind } from './tokenize.js'

/** How deep expressions may lie in arguments, brackets and the templates of `each`. */
const MAX_LEVEL = 32

/** Takes an offset in the text that is being parsed to the offset in the outermost template. */
type Locate = (offset: number) => number

/** The JSON scalar that a token spells, if it spells one. */
function readScalar(text: string): Scalar | undefined {
  try {
    const value = (isLargeInteger(text) ? text : JSON.parse(text)) as Scalar
    return typeof value !== 'number' ? value : Number.isFinite(value) ? value + 0 : undefined
  } catch {
    return undefined
  }
}

interface Parser {
  /** `closing` is what ends the reference, in the words of a message. */
  readonly parseReference: (opening: Token, closing: string) => Reference | Broken
  readonly parseParts: () => Part[]
}

/** `top` is the level of the text's own references (`TPL-10`). */
function createParser(source: string, top = 0, locate: Locate = (offset) => offset, next = nextToken): Parser {
  let opening: Token
  let taken: Token
  let ahead: Token | undefined
  let problem: Problem | undefined

  const readText = ({ start, end }: Span): string => source.slice(start, end)

  /** Moves on by one token, if it is of this kind. */
  function take(kind: TokenKind): boolean {
    if (ahead?.kind !== kind) return false
    taken = ahead
    ahead = next(source, taken)
    return true
  }

  /** A path has no blanks inside it, but for those in brackets. */
  const takeTouching = (kind: TokenKind): boolean => ahead?.start === taken.end && take(kind)

  /** Keeps the first problem, and skips the rest of the reference. With no token left, the parser unwinds by itself. */
  function refuse(message: string, found?: Span): null {
    while (ahead) take(ahead.kind)
    problem ??= { message, start: locate((found ?? opening).start), end: locate((found ?? taken).end) }
    return null
  }

  function expected(wanted: string, found = ahead): null {
    const text = found && readText(found)
    return refuse(
      `Expected ${wanted}, found ${text ? quote(text) : 'no more of the reference'}.`,
      text ? found : undefined,
    )
  }

  function parseArgument(level: number): Argument {
    const text = ahead ? readText(ahead) : ''
    if (ahead?.kind === 'name' && text !== 'true' && text !== 'false' && text !== 'null')
      return parseExpression(level + 1)
    const value = readScalar(text)
    return value !== undefined && ahead && take(ahead.kind)
      ? value
      : expected('an argument: text in double quotes, a number, true, false, null or a path')
  }

  /** Parses the text that a string token spells. An escape is longer than what it stands for, so offsets shift. */
  function parseBody({ start, end }: Token, text: string, level: number): Part[] {
    const offsets: number[] = []
    for (let at = start + 1; at < end; at += source[at] !== '\\' ? 1 : source[at + 1] === 'u' ? 6 : 2) offsets.push(at)
    return createParser(text, level + 1, (offset) => locate(offsets[offset] ?? end)).parseParts()
  }

  function parseFilter(token: Token, level: number): FilterCall {
    const args: Argument[] = []
    const opened = take('(')
    const first = ahead
    if (opened && !take(')')) {
      do args.push(parseArgument(level))
      while (take(','))
      if (!take(')')) expected('"," or ")"')
    }
    const name = readText(token)
    const call = { name, args, start: locate(token.start), end: locate(taken.end) }
    const [text] = args
    return name === 'each' && typeof text === 'string' && first
      ? { ...call, body: parseBody(first, text, level) }
      : call
  }

  function parseStep(isFirst: boolean, level: number): Step | null {
    if (takeTouching('.')) {
      if (takeTouching('name')) return { key: readText(taken) }
      return takeTouching('number') ? segment(readText(taken)) : expected('a name or an index right after "."')
    }
    if (!takeTouching('[')) return null
    const token = ahead
    const by = parseArgument(level)
    const constant = isExpression(by) ? undefined : toSegment(by)
    if (isFirst && !constant) expected('the name of a field, in double quotes', token)
    return take(']') ? (constant ?? { by }) : expected('"]"')
  }

  function parseExpression(level: number): Reference | null {
    if (level > MAX_LEVEL)
      return refuse(`Arguments nest more than ${MAX_LEVEL} levels deep. Keep a part in a field.`, ahead)
    if (!take('name')) return expected('the name of a field')
    const start = locate(taken.start)
    const key = readText(taken)
    const path: Step[] = key === 'state' && (ahead?.kind === '.' || ahead?.kind === '[') ? [] : [{ key }]
    for (let step; (step = parseStep(path.length === 0, level));) path.push(step)

    const filters: FilterCall[] = []
    while (take('|')) {
      if (!take('name')) return expected('the name of a filter')
      filters.push(parseFilter(taken, level))
    }
    return { kind: 'reference', path, filters, start, end: locate(taken.end) }
  }

  function parseReference(token: Token, closing: string): Reference | Broken {
    opening = taken = token
    ahead = next(source, token)
    problem = undefined
    const expression = parseExpression(top)
    if (!take('}}')) expected(`"|" or ${closing}`)
    const start = locate(token.start)
    const end = locate(taken.end)
    if (problem) return { kind: 'broken', start, end, problem }
    // An expression is null only where there is a problem.
    const { kind, path, filters } = expression as Reference
    return { kind, path, filters, start, end }
  }

  function parseParts(): Part[] {
    const parts: Part[] = []
    for (let start = 0; ; start = taken.end) {
      let token = findOpening(source, start)
      let text = source.slice(start, token?.start)
      while (token?.kind === 'escape') {
        const { end } = token
        token = findOpening(source, end)
        text += source.slice(end - 2, token?.start)
      }
      if (text) parts.push({ kind: 'literal', text, start: locate(start), end: locate(token?.start ?? source.length) })
      if (!token) return parts
      parts.push(parseReference(token, '"}}"'))
    }
  }

  return { parseReference, parseParts }
}

/** The syntax tree of a native template. Any text has one: a reference that does not parse is a `broken` part. */
export const parseTemplate = (source: string): Part[] => createParser(source).parseParts()

/** The syntax tree of a path, which is the inside of a reference. */
export const parsePath = (source: string): Reference | Broken =>
  createParser(source, 0, undefined, nextPathToken).parseReference(
    { kind: '{{', start: 0, end: 0 },
    'the end of the path',
  )
