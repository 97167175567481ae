// Proposes texts that may have the properties that a model gives one.
import { toDecimal } from '../../condition/order.js'
import { compareRationals, nextDown, nextUp, type Rational, toDouble, toRational } from '../smt/rational.js'

export interface TextProperties {
  /** Where it lies among the numbers, if it is decimal text. */
  readonly decimal?: Rational
  readonly instant?: number
  readonly size?: number
  /** What it holds. */
  readonly needles: readonly string[]
  /** What filters and templates make of it, each with their other arguments. */
  readonly made: readonly { readonly result: string; readonly others: readonly string[] }[]
  /** Differs for each text, to keep them apart. */
  readonly serial: number
}

const LONGEST = 100_000
const MOST_PROPOSALS = 60

/** A number as decimal text, which has no exponent. */
function writeDecimal(number: number): string {
  const { sign, digits, exponent } = toDecimal(number)
  if (sign === 0) return '0'
  const padded = '0'.repeat(Math.max(1 - exponent, 0)) + digits.padEnd(exponent, '0')
  const point = Math.max(exponent, 1)
  return `${sign < 0 ? '-' : ''}${padded.slice(0, point)}${point < padded.length ? '.' : ''}${padded.slice(point)}`
}

function listDecimals(position: Rational, size: number): string[] {
  const nearest = Math.max(-Number.MAX_VALUE, Math.min(toDouble(position), Number.MAX_VALUE))
  const side = compareRationals(position, toRational(nearest))
  // Between two doubles, it is the one nearer to 0 with more digits.
  const plain = writeDecimal(side * nearest >= 0 ? nearest : side < 0 ? nextDown(nearest) : nextUp(nearest))
  const pointed = plain.includes('.') ? plain : `${plain}.`
  const padded = plain.replace(/\d/, (first) => '0'.repeat(Math.max(size - plain.length, 0)) + first)
  return side === 0 ? [plain, `${pointed}0`, padded] : [`${pointed}${'0'.repeat(20)}1`]
}

function listDates(instant: number): string[] {
  const written = new Date(Math.round(instant)).toJSON() as string | null
  if (written === null) return []
  return [written.replace('T00:00:00.000Z', ''), written.replace('.000', ''), written, written.replace('Z', '0001Z')]
}

export function proposeTexts({ decimal, instant, size, needles, made, serial }: TextProperties): string[] {
  const length = Math.min(size ?? 0, LONGEST)
  const letter = String.fromCharCode(97 + (serial % 26))
  const held = [...new Set(needles)].filter((one, _, all) => !all.some((other) => other !== one && other.includes(one)))
  const undone = made.flatMap(({ result, others }) => {
    const rest = others.reduce((text, other) => text.replace(other, ''), result)
    return [result, rest, result.toLowerCase(), result.toUpperCase(), ` ${result} `]
  })
  const stems = [held.join(''), held.join(' ')]
  const proposals = [
    ...(decimal === undefined ? [] : listDecimals(decimal, length)),
    ...(instant === undefined ? [] : listDates(instant)),
    ...stems.flatMap((stem) => [letter, '_'].map((pad) => stem + pad.repeat(Math.max(length - [...stem].length, 0)))),
    ...stems.map((stem) => `${stem}_${serial}`),
    ...undone,
  ]
  return [...new Set(proposals)].slice(0, MOST_PROPOSALS)
}
