// Advice on a misspelt name.
import leven from 'leven'
import { quote } from './json.js'

// Bounds that keep a document with thousands of bad names quick to refuse.
const MOST_CANDIDATES = 300
const LONGEST_NAME = 60
const MOST_SLIPS = 6

function firstCandidates(known: Iterable<string>): string[] {
  const some: string[] = []
  for (const candidate of known) if (some.push(candidate) === MOST_CANDIDATES) break
  return some
}

const sortLetters = (name: string): string => [...name].sort().join('')

/** The known name that is probably meant, if one is close. */
export function nearest(name: string, known: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined
  const written = name.toLowerCase()
  let best: string | undefined
  let toBeat = Math.min(name.length, Math.ceil(name.length / 3) + 1, MOST_SLIPS + 1)
  for (const candidate of firstCandidates(known)) {
    if (Math.abs(candidate.length - name.length) >= toBeat) continue
    const meant = candidate.toLowerCase()
    const changes = leven(written, meant, { maxDistance: toBeat + 1 })
    // Two letters that changed places are one slip.
    const slips = changes === 2 && sortLetters(written) === sortLetters(meant) ? 1 : changes
    if (slips < toBeat) [best, toBeat] = [candidate, slips]
  }
  return best
}

/** The sentence that ends a message about an unknown name: the nearest known one, else a few of them. */
export function suggest(name: string, known: Iterable<string>): string {
  const some = firstCandidates(known)
  const meant = nearest(name, some)
  if (meant !== undefined) return ` Did you mean ${quote(meant)}?`
  if (some.length === 0) return ''
  return ` Known: ${some.slice(0, 20).map(quote).join(', ')}${some.length > 20 ? ', …' : '.'}`
}
