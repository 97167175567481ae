import { quote } from './json.js'

/** Edits that turn one name into the other, where swapping two neighbours is one edit. */
function distance(a: string, b: string): number {
  let before: number[] = []
  let last = Array.from({ length: b.length + 1 }, (_, j) => j)
  for (let i = 1; i <= a.length; i++) {
    const row = [i]
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? (before[j - 2] ?? Infinity) + 1 : Infinity
      const changed = (last[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1)
      row.push(Math.min((last[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1, changed, swapped))
    }
    before = last
    last = row
  }
  return last[b.length] ?? 0
}

// Bounds that keep a document with thousands of bad names quick to refuse.
const MOST_CANDIDATES = 300
const LONGEST_NAME = 60

/** The known name that is probably meant, if one is close. */
export function nearest(name: string, known: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined
  let best: string | undefined
  let toBeat = Math.max(2, Math.ceil(name.length / 3) + 1)
  let tried = 0
  for (const candidate of known) {
    if (tried++ === MOST_CANDIDATES) break
    if (Math.abs(candidate.length - name.length) >= toBeat) continue
    const edits = distance(name.toLowerCase(), candidate.toLowerCase())
    if (edits < toBeat && edits < name.length) [best, toBeat] = [candidate, edits]
  }
  return best
}

/** The sentence that ends a message about an unknown name: the nearest known one, else a few of them. */
export function suggest(name: string, known: Iterable<string>): string {
  const some: string[] = []
  for (const candidate of known) if (some.push(candidate) === MOST_CANDIDATES) break
  const meant = nearest(name, some)
  if (meant !== undefined) return ` Did you mean ${quote(meant)}?`
  if (some.length === 0) return ''
  return ` Known: ${some.slice(0, 20).map(quote).join(', ')}${some.length > 20 ? ', …' : '.'}`
}
