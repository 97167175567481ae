// reference = "{{" path ("|" filter)* "}}"     path = name ("." (name | index))*     filter = name ["(" arguments ")"]
import type { Span } from '../value/finding.js'
import { quote } from '../value/json.js'
import { type Segment, segment } from '../value/path.js'
import type { Argument, Broken, FilterCall, Part, Reference } from './syntax.js'
import { type Token, type TokenKind, tokenize, tokenizePath } from './tokenize.js'

/** The tokens of one reference, from `next` up to `limit`. */
interface Cursor extends Span {
  readonly source: string
  readonly tokens: readonly Token[]
  readonly limit: number
  next: number
}

const peek = ({ tokens, next, limit }: Cursor): Token | undefined => (next < limit ? tokens[next] : undefined)

const textOf = ({ source }: Cursor, { start, end }: Span): string => source.slice(start, end)

const take = (cursor: Cursor, kind: TokenKind): Token | undefined =>
  peek(cursor)?.kind === kind ? cursor.tokens[cursor.next++] : undefined

const endOfTaken = ({ tokens, next, start }: Cursor): number => tokens[next - 1]?.end ?? start

/** A path has no blanks inside it. */
const takeTouching = (cursor: Cursor, kind: TokenKind): Token | undefined =>
  peek(cursor)?.start === endOfTaken(cursor) ? take(cursor, kind) : undefined

function broken(cursor: Cursor, wanted: string): Broken {
  const found = peek(cursor)
  const message = `Expected ${wanted}, found ${found ? quote(textOf(cursor, found)) : 'no more of the reference'}.`
  const { start, end } = found ?? cursor
  return { kind: 'broken', start: cursor.start, end: cursor.end, problem: { message, start, end } }
}

/** The JSON scalar that a token spells, if it spells one. */
function scalarOf(text: string): Argument | undefined {
  try {
    const value = JSON.parse(text) as Argument
    return typeof value !== 'number' ? value : Number.isFinite(value) ? value + 0 : undefined
  } catch {
    return undefined
  }
}

function parseFilter(cursor: Cursor): FilterCall | Broken {
  const name = take(cursor, 'name')
  if (!name) return broken(cursor, 'the name of a filter')
  const args: Argument[] = []
  if (take(cursor, '(') && !take(cursor, ')')) {
    do {
      const token = peek(cursor)
      const value = token && scalarOf(textOf(cursor, token))
      if (value === undefined)
        return broken(cursor, 'an argument: text in double quotes, a number, true, false or null')
      args.push(value)
      cursor.next++
    } while (take(cursor, ','))
    if (!take(cursor, ')')) return broken(cursor, '"," or ")"')
  }
  return { name: textOf(cursor, name), args, start: name.start, end: endOfTaken(cursor) }
}

function parseReference(cursor: Cursor, braced: boolean): Reference | Broken {
  const first = take(cursor, 'name')
  if (!first) return broken(cursor, 'the name of a field')
  const key = textOf(cursor, first)
  const path: Segment[] = key === 'state' && peek(cursor)?.kind === '.' ? [] : [{ key }]
  while (takeTouching(cursor, '.')) {
    const step = takeTouching(cursor, 'name') ?? takeTouching(cursor, 'number')
    if (!step) return broken(cursor, 'a name or an index right after "."')
    path.push(step.kind === 'name' ? { key: textOf(cursor, step) } : segment(textOf(cursor, step)))
  }

  const filters: FilterCall[] = []
  while (take(cursor, '|')) {
    const filter = parseFilter(cursor)
    if ('problem' in filter) return filter
    filters.push(filter)
  }

  if (braced ? !take(cursor, '}}') : peek(cursor))
    return broken(cursor, braced ? '"|" or "}}"' : '"|" or the end of the path')
  return { kind: 'reference', path, filters, start: cursor.start, end: cursor.end }
}

const isInside = (token: Token | undefined): boolean =>
  token !== undefined && token.kind !== 'text' && token.kind !== 'escape' && token.kind !== '{{'

/** The syntax tree of a native template. Any text has one: a reference that does not parse is a `broken` part. */
export function parseTemplate(source: string): Part[] {
  const tokens = tokenize(source)
  const parts: Part[] = []
  let limit = 0
  for (let token = tokens[0]; token; token = tokens[limit]) {
    const { kind, start, end } = token
    const next = ++limit
    if (kind === '{{') {
      while (isInside(tokens[limit])) limit++
      parts.push(parseReference({ source, tokens, next, limit, start, end: tokens[limit - 1]?.end ?? end }, true))
      continue
    }
    const text = kind === 'escape' ? '{{' : source.slice(start, end)
    const last = parts.at(-1)
    if (last?.kind === 'literal') parts[parts.length - 1] = { ...last, text: last.text + text, end }
    else parts.push({ kind: 'literal', text, start, end })
  }
  return parts
}

/** The syntax tree of a path, which is the inside of a reference. */
export function parsePath(source: string): Reference | Broken {
  const tokens = tokenizePath(source)
  return parseReference({ source, tokens, next: 0, limit: tokens.length, start: 0, end: source.length }, false)
}
