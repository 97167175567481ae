import { quote } from './json.js'

/** Edits that turn one name into the other, where swapping two neighbours is one edit. It gives up at `enough`. */
function distance(a: string, b: string, enough: number): number {
  let shared = 0
  while (shared < a.length && a[shared] === b[shared]) shared++
  let [before, last, row]: [number[], number[], number[]] = [[], [], []]
  for (let j = shared; j <= b.length; j++) last.push(j - shared)
  for (let i = shared; i < a.length; i++) {
    let least = (row[0] = i - shared + 1)
    for (let j = shared, at = 1; j < b.length; j++, at++) {
      const isSwap = i > shared && j > shared && a[i] === b[j - 1] && a[i - 1] === b[j]
      const changed = isSwap ? (before[at - 2] ?? 0) + 1 : Infinity
      const kept = (last[at - 1] ?? 0) + (a[i] === b[j] ? 0 : 1)
      least = Math.min(least, (row[at] = Math.min((last[at] ?? 0) + 1, (row[at - 1] ?? 0) + 1, kept, changed)))
    }
    if (least >= enough) return enough
    ;[before, last, row] = [last, row, before]
  }
  return last[b.length - shared] ?? 0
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
  const lower = name.toLowerCase()
  for (const candidate of known) {
    if (tried++ === MOST_CANDIDATES) break
    if (Math.abs(candidate.length - name.length) >= toBeat) continue
    const edits = distance(lower, candidate.toLowerCase(), toBeat)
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
