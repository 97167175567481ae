// Why a value does not fit a schema, and how that is told.
import { describe, type Json } from '../value/json.js'

export interface Mismatch {
  /** Where in the value it is. */
  readonly path: readonly string[]
  /** What would have fitted there: any one of these. */
  readonly expected: readonly string[]
  readonly found: Json
  /** The value is of another kind altogether (`type`, `const` or `enum`), so it was hardly meant for this schema. */
  readonly isOtherKind?: boolean
}

export const mismatch = (found: Json, expected: string): Mismatch => ({ path: [], expected: [expected], found })

/** A value as JSON text, cut short. */
export function show(value: Json): string {
  const text = JSON.stringify(value)
  return text.length > 80 ? `${text.slice(0, 79)}…` : text
}

/** Of the mismatches with several alternatives, the one that got furthest. Those at the same place are told together. */
export function pickClosest(mismatches: readonly Mismatch[]): Mismatch | undefined {
  const progress = ({ path, isOtherKind }: Mismatch): number => 2 * path.length + (isOtherKind ? 0 : 1)
  const [best, ...others] = mismatches.toSorted((a, b) => progress(b) - progress(a))
  if (!best) return undefined
  const isAlike = (other: Mismatch): boolean =>
    progress(other) === progress(best) && other.path.every((key, index) => key === best.path[index])
  const expected = [best, ...others.filter(isAlike)].flatMap((one) => one.expected)
  return { ...best, expected: [...new Set(expected)].slice(0, MOST_LISTED + 1) }
}

export const MOST_LISTED = 8

function explainText(text: string): string {
  try {
    JSON.parse(text)
    return ', which is JSON inside a text, and is not parsed'
  } catch {
    return ', which is not JSON'
  }
}

export function explain({ path, expected, found, isOtherKind }: Mismatch): string {
  const pointer = path.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')
  const wanted = expected.map((one, index) => (index < MOST_LISTED ? one : '…')).join(' or ')
  const given = typeof found === 'object' ? show(found) : describe(found)
  // A model that ignores the schema answers in prose.
  const isProse = path.length === 0 && isOtherKind && typeof found === 'string' && !/(^| )(text|")/.test(wanted)
  return `${pointer && `at ${show(pointer).slice(1, -1)}: `}expected ${wanted}, found ${given}${isProse ? explainText(found) : ''}.`
}
