// Where in a reference the cursor stands. The text before it is finished with a placeholder and given to the dialect's
// parser, so the grammar is not repeated here: only brackets and quotes are matched.
import { type FilterCall, isExpression, isSegment, type Reference } from '../../template/syntax.js'
import type { Scope } from './scope.js'

const PLACEHOLDER = 'x'
/** How many `{{` before the cursor may begin the reference. The others lie in the templates of its `each` filters. */
const MOST_OPENINGS = 8
export const WORD_CHARACTER: RegExp = /[\p{L}\p{M}\p{N}_-]/u

/** The brackets that the cursor is directly inside. `subject` is the reference up to them. */
export type Enclosure =
  | { readonly kind: 'call'; readonly subject: Reference; readonly call: FilterCall }
  | { readonly kind: 'step'; readonly subject: Reference }

export interface CursorContext {
  /** Where the reference's `{{` is. */
  readonly opening: number
  /** Where the word that is being typed begins or, in a text, its first character. */
  readonly word: number
  /** The brackets that are open, as they would be closed. */
  readonly closers: string
  /** The expression that the word ends. Absent in a text. */
  readonly expression?: Reference
  readonly enclosure?: Enclosure
}

/** The brackets that are open at the end of a reference's beginning, and where an open text's quote is. */
function scan(text: string, from: number): { open: string[]; quote?: number } | undefined {
  const open: string[] = []
  for (const { 0: token, 1: closingQuote, index } of text.slice(from).matchAll(/"(?:\\.?|[^"\\])*("?)|[()[\]{}]/g)) {
    if (closingQuote === '') return { open, quote: from + index }
    if (token === '{' || token === '}') return undefined
    if (token === '(' || token === '[') open.push(token === '(' ? ')' : ']')
    else if (token === ')' || token === ']') open.pop()
  }
  return { open }
}

type Innermost = Pick<CursorContext, 'expression' | 'enclosure'>

/** Goes down through the open brackets, each of which holds the end of the reference around it. */
function descend(expression: Reference, [closer, ...open]: readonly string[], around?: Enclosure): Innermost {
  if (closer === undefined) return { expression, enclosure: around }
  const { path, filters } = expression
  const [call, step] = [closer === ')' ? filters.at(-1) : undefined, path.at(-1)]
  const enclosure: Enclosure = call
    ? { kind: 'call', subject: { ...expression, filters: filters.slice(0, -1) }, call }
    : { kind: 'step', subject: { ...expression, path: path.slice(0, -1) } }
  const inner = call ? call.args.at(-1) : step && !isSegment(step) ? step.by : undefined
  return isExpression(inner) ? descend(inner, open, enclosure) : { enclosure }
}

function readFrom(before: string, opening: number, { language }: Scope): CursorContext | undefined {
  const scanned = scan(before, opening + 2)
  if (!scanned) return undefined
  const { open, quote } = scanned
  let word = quote === undefined ? before.length : quote + 1
  if (quote === undefined) while (WORD_CHARACTER.test(before.charAt(word - 1))) word--
  const closers = open.toReversed().join('')
  // Superstep takes a field only after `state.`.
  const endings = quote === undefined ? [PLACEHOLDER, `state.${PLACEHOLDER}`] : [`${PLACEHOLDER}"`]
  for (const ending of endings) {
    const part = language.parse(`${before.slice(0, word)}${ending}${closers}}}`).at(-1)
    if (part?.kind === 'reference' && part.start === opening) return { opening, word, closers, ...descend(part, open) }
  }
  return undefined
}

/** Undefined if the text does not end inside a reference. */
export function readContext(before: string, scope: Scope): CursorContext | undefined {
  for (const { index } of [...before.matchAll(/\{(?=\{)/g)].slice(-MOST_OPENINGS)) {
    const context = readFrom(before, index, scope)
    if (context) return context
  }
  return undefined
}
