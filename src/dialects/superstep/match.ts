// How a Condition picks a label for a value.
import * as E from 'fp-ts/lib/Either.js'
import { fail, type Fault } from '../../value/fault.js'
import { type MaybeJson, quote, quoteAll } from '../../value/json.js'
import { countPoints, trim, trimBy } from '../../value/text.js'
import { print, repr } from './values.js'

/**
 * Unicode full case folding. Going down, up and down again gives it, but for the dotless i, which stays, the final
 * sigma, which does not, and Cherokee, which folds to its capitals.
 */
export const fold = (text: string): string =>
  text
    .replace(/[^ı]+/g, (run) => run.toLowerCase().toUpperCase().toLowerCase())
    .replace(/[ς\p{Script=Cherokee}]/gu, (letter) => (letter === 'ς' ? 'σ' : letter.toUpperCase()))

const isMark = (unit: number): boolean => /[ -/:-@[-`{-~]/.test(String.fromCharCode(unit))

/** What is compared of a label: it is trimmed, stripped of ASCII punctuation at both ends, and folded. */
export const norm = (text: string): string => fold(trimBy(trim(text), isMark))

const WORD_BEFORE = /[\p{L}\p{N}_]$/u
const WORD_AFTER = /^[\p{L}\p{N}_]/u

function holdsWord(text: string, word: string): boolean {
  for (let start = text.indexOf(word); start !== -1; start = text.indexOf(word, start + 1)) {
    const end = start + word.length
    if (!WORD_BEFORE.test(text.slice(Math.max(start - 2, 0), start)) && !WORD_AFTER.test(text.slice(end, end + 2)))
      return true
  }
  return false
}

/** Picks among the labels, which are in the order of their edges. */
export function matcher(
  labels: readonly string[],
  fallback = 'default',
): (value: MaybeJson) => E.Either<Fault, string> {
  const words = labels
    .map((label) => ({ label, word: norm(label) }))
    .filter(({ word }) => word !== '')
    .map((entry) => ({ ...entry, length: countPoints(entry.word) }))

  function pick(text: string): string | undefined {
    if (labels.includes(text)) return text
    const [whole, folded] = [norm(text), fold(text)]
    const same = words.find(({ word }) => word === whole)
    if (same) return same.label
    const [best, next] = words.filter(({ word }) => holdsWord(folded, word)).sort((a, b) => b.length - a.length)
    return best?.length === next?.length ? undefined : best?.label
  }

  return (value) => {
    const text = trim(typeof value === 'object' && value !== null ? repr(value) : print(value))
    const label = pick(text) ?? (labels.includes(fallback) ? fallback : undefined)
    if (label !== undefined) return E.right(label)
    const advice = `Add an edge labelled ${quote(fallback)}.`
    return fail('NO_ROUTE', `The value ${quote(text)} picks none of the labels ${quoteAll(labels)}. ${advice}`)
  }
}
