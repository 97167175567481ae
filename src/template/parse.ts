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
import { type Token, type TokenKind, tokenize, tokenizePath } from './tokenize.js'

/** How deep expressions may lie in arguments, brackets and the templates of `each`. */
export const MAX_ARGUMENT_NESTING = 32

/** Takes an offset in the text that is being parsed to the offset in the outermost template. */
type Locate = (offset: number) => number

/** The tokens of one reference, from `next` up to `limit`. */
interface Cursor extends Span {
  readonly source: string
  readonly locate: Locate
  readonly tokens: readonly Token[]
  readonly limit: number
  next: number
  /** The first thing that did not fit. No token is taken after it, so the parser unwinds by itself. */
  problem: Problem | undefined
}

const peek = ({ tokens, next, limit, problem }: Cursor): Token | undefined =>
  next < limit && !problem ? tokens[next] : undefined

const readText = ({ source }: Cursor, { start, end }: Span): string => source.slice(start, end)

const take = (cursor: Cursor, kind: TokenKind): Token | undefined =>
  peek(cursor)?.kind === kind ? cursor.tokens[cursor.next++] : undefined

const endOfTaken = ({ tokens, next, start }: Cursor): number => tokens[next - 1]?.end ?? start

/** A path has no blanks inside it, but for those in brackets. */
const takeTouching = (cursor: Cursor, kind: TokenKind): Token | undefined =>
  peek(cursor)?.start === endOfTaken(cursor) ? take(cursor, kind) : undefined

function refuse(cursor: Cursor, message: string, { start, end }: Span = peek(cursor) ?? cursor): null {
  cursor.problem ??= { message, start: cursor.locate(start), end: cursor.locate(end) }
  return null
}

function expected(cursor: Cursor, wanted: string, found = peek(cursor)): null {
  const shown = found ? quote(readText(cursor, found)) : 'no more of the reference'
  return refuse(cursor, `Expected ${wanted}, found ${shown}.`, found)
}

/** The JSON scalar that a token spells, if it spells one. */
function readScalar(text: string): Scalar | undefined {
  try {
    const value = (isLargeInteger(text) ? text : JSON.parse(text)) as Scalar
    return typeof value !== 'number' ? value : Number.isFinite(value) ? value + 0 : undefined
  } catch {
    return undefined
  }
}

function parseArgument(cursor: Cursor, depth: number): Argument {
  const token = peek(cursor)
  const text = token ? readText(cursor, token) : ''
  if (token?.kind === 'name' && text !== 'true' && text !== 'false' && text !== 'null')
    return parseExpression(cursor, depth + 1)
  const value = readScalar(text)
  if (value === undefined)
    return expected(cursor, 'an argument: text in double quotes, a number, true, false, null or a path')
  cursor.next++
  return value
}

/** Parses the text that a string token spells. An escape is longer than what it stands for, so offsets shift. */
function parseBody({ source, locate }: Cursor, { start, end }: Token, text: string, depth: number): Part[] {
  const offsets: number[] = []
  for (let at = start + 1; at < end; at += source[at] !== '\\' ? 1 : source[at + 1] === 'u' ? 6 : 2)
    offsets.push(locate(at))
  return parseParts(text, (offset) => offsets[offset] ?? locate(end), depth + 1)
}

function parseFilter(cursor: Cursor, token: Token, depth: number): FilterCall {
  const args: Argument[] = []
  const opened = take(cursor, '(')
  const first = peek(cursor)
  if (opened && !take(cursor, ')')) {
    do args.push(parseArgument(cursor, depth))
    while (take(cursor, ','))
    if (!take(cursor, ')')) expected(cursor, '"," or ")"')
  }
  const name = readText(cursor, token)
  const call = { name, args, start: cursor.locate(token.start), end: cursor.locate(endOfTaken(cursor)) }
  const hasBody = name === 'each' && typeof args[0] === 'string' && first
  return hasBody ? { ...call, body: parseBody(cursor, first, args[0] as string, depth) } : call
}

function parseStep(cursor: Cursor, isFirst: boolean, depth: number): Step | null {
  if (takeTouching(cursor, '.')) {
    const token = takeTouching(cursor, 'name') ?? takeTouching(cursor, 'number')
    if (!token) return expected(cursor, 'a name or an index right after "."')
    return token.kind === 'name' ? { key: readText(cursor, token) } : segment(readText(cursor, token))
  }
  if (!takeTouching(cursor, '[')) return null
  const token = peek(cursor)
  const by = parseArgument(cursor, depth)
  const constant = isExpression(by) ? undefined : toSegment(by)
  if (isFirst && !constant) expected(cursor, 'the name of a field, in double quotes', token)
  return take(cursor, ']') ? (constant ?? { by }) : expected(cursor, '"]"')
}

function parseExpression(cursor: Cursor, depth: number): Reference | null {
  if (depth > MAX_ARGUMENT_NESTING)
    return refuse(cursor, `Arguments nest more than ${MAX_ARGUMENT_NESTING} levels deep. Keep a part in a field.`)
  const first = take(cursor, 'name')
  if (!first) return expected(cursor, 'the name of a field')
  const key = readText(cursor, first)
  const after = peek(cursor)?.kind
  const path: Step[] = key === 'state' && (after === '.' || after === '[') ? [] : [{ key }]
  for (let step; (step = parseStep(cursor, path.length === 0, depth));) path.push(step)

  const filters: FilterCall[] = []
  while (take(cursor, '|')) {
    const name = take(cursor, 'name')
    if (!name) return expected(cursor, 'the name of a filter')
    filters.push(parseFilter(cursor, name, depth))
  }
  return { kind: 'reference', path, filters, start: cursor.locate(first.start), end: cursor.locate(endOfTaken(cursor)) }
}

function parseReference(cursor: Cursor, braced: boolean, depth: number): Reference | Broken {
  const expression = parseExpression(cursor, depth)
  if (braced ? !take(cursor, '}}') : peek(cursor))
    expected(cursor, braced ? '"|" or "}}"' : '"|" or the end of the path')
  const { problem, locate } = cursor
  const start = locate(cursor.start)
  const end = locate(cursor.end)
  if (problem) return { kind: 'broken', start, end, problem }
  return { kind: 'reference', path: expression?.path ?? [], filters: expression?.filters ?? [], start, end }
}

const isInside = (token: Token | undefined): boolean =>
  token !== undefined && token.kind !== 'text' && token.kind !== 'escape' && token.kind !== '{{'

function parseParts(source: string, locate: Locate, depth: number): Part[] {
  const tokens = tokenize(source)
  const parts: Part[] = []
  let limit = 0
  for (let token = tokens[0]; token; token = tokens[limit]) {
    const { kind, start } = token
    const next = ++limit
    while (kind === '{{' && isInside(tokens[limit])) limit++
    const { end } = tokens[limit - 1] ?? token
    if (kind === '{{') {
      parts.push(parseReference({ source, locate, tokens, next, limit, start, end, problem: undefined }, true, depth))
      continue
    }
    const text = kind === 'escape' ? '{{' : source.slice(start, end)
    const last = parts.at(-1)
    if (last?.kind === 'literal') parts[parts.length - 1] = { ...last, text: last.text + text, end: locate(end) }
    else parts.push({ kind: 'literal', text, start: locate(start), end: locate(end) })
  }
  return parts
}

const unmoved: Locate = (offset) => offset

/** The syntax tree of a native template. Any text has one: a reference that does not parse is a `broken` part. */
export const parseTemplate = (source: string): Part[] => parseParts(source, unmoved, 0)

/** The syntax tree of a path, which is the inside of a reference. */
export function parsePath(source: string): Reference | Broken {
  const tokens = tokenizePath(source)
  const [limit, end] = [tokens.length, source.length]
  return parseReference(
    { source, locate: unmoved, tokens, next: 0, limit, start: 0, end, problem: undefined },
    false,
    0,
  )
}
