import type { Span } from '../value/finding.js'
import { quote } from '../value/json.js'
import { type Segment, segment } from '../value/path.js'
import type { Argument, Broken, FilterCall, Part, Reference } from './syntax.js'
import { type Token, type TokenKind, tokenize, tokenizePath } from './tokenize.js'

/** The JSON scalar that a token spells, if it spells one. */
function scalarOf(text: string): Argument | undefined {
  try {
    const value = JSON.parse(text) as Argument
    return typeof value !== 'number' ? value : Number.isFinite(value) ? value + 0 : undefined
  } catch {
    return undefined
  }
}

/** Parses `path ("|" filter)*` and then the closing braces, if there are to be any. */
function parseInside(source: string, tokens: readonly Token[], span: Span, braced: boolean): Reference | Broken {
  let next = 0

  const textOf = (token: Span): string => source.slice(token.start, token.end)
  const take = (kind: TokenKind): Token | undefined => (tokens[next]?.kind === kind ? tokens[next++] : undefined)
  const takeTouching = (kind: TokenKind): Token | undefined =>
    tokens[next]?.start === tokens[next - 1]?.end ? take(kind) : undefined

  function broken(wanted: string): Broken {
    const found = tokens[next]
    const message = `Expected ${wanted}, found ${found ? quote(textOf(found)) : 'no more of the reference'}.`
    const { start, end } = found ?? span
    return { kind: 'broken', start: span.start, end: span.end, problem: { message, start, end } }
  }

  function takeArguments(args: Argument[]): Broken | undefined {
    if (!take('(') || take(')')) return undefined
    do {
      const token = tokens[next]
      const value = token && scalarOf(textOf(token))
      if (value === undefined) return broken('an argument: text in double quotes, a number, true, false or null')
      args.push(value)
      next++
    } while (take(','))
    return take(')') ? undefined : broken('"," or ")"')
  }

  const first = take('name')
  if (!first) return broken('the name of a field')
  const path: Segment[] = [{ key: textOf(first) }]
  while (takeTouching('.')) {
    const step = takeTouching('name') ?? takeTouching('number')
    if (!step) return broken('a name or an index right after "."')
    path.push(segment(textOf(step)))
  }
  if (path.length > 1 && path[0]?.key === 'state') path.shift()

  const filters: FilterCall[] = []
  while (take('|')) {
    const name = take('name')
    if (!name) return broken('the name of a filter')
    const args: Argument[] = []
    const wrong = takeArguments(args)
    if (wrong) return wrong
    filters.push({ name: textOf(name), args, start: name.start, end: (tokens[next - 1] ?? name).end })
  }

  if (braced ? !take('}}') : next < tokens.length) return broken(braced ? '"|" or "}}"' : '"|" or the end of the path')
  return { kind: 'reference', path, filters, start: span.start, end: span.end }
}

const beginsPart = ({ kind }: Token): boolean => kind === 'text' || kind === 'escape' || kind === '{{'

/** The syntax tree of a native template. Any text has one: a reference that does not parse is a `broken` part. */
export function parseTemplate(source: string): Part[] {
  const groups: { readonly head: Token; readonly rest: Token[] }[] = []
  for (const token of tokenize(source)) {
    if (beginsPart(token)) groups.push({ head: token, rest: [] })
    else groups.at(-1)?.rest.push(token)
  }
  const parts: Part[] = []
  for (const { head, rest } of groups) {
    const { start, end } = head
    if (head.kind === '{{') {
      parts.push(parseInside(source, rest, { start, end: rest.at(-1)?.end ?? end }, true))
      continue
    }
    const text = head.kind === 'escape' ? '{{' : source.slice(start, end)
    const last = parts.at(-1)
    if (last?.kind === 'literal') parts[parts.length - 1] = { ...last, text: last.text + text, end }
    else parts.push({ kind: 'literal', text, start, end })
  }
  return parts
}

/** The syntax tree of a path, which is the inside of a reference. */
export const parsePath = (source: string): Reference | Broken =>
  parseInside(source, tokenizePath(source), { start: 0, end: source.length }, false)
