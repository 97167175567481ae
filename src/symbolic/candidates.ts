// Picks one test value for each equivalence class of a variable's constraints and schema.
import { asInstant, asNumber, toDecimal } from '../condition/order.js'
import { canonical, type MaybeJson, isList, isObject, type Json } from '../value/json.js'
import { segment } from '../value/path.js'
import { print } from '../value/print.js'
import { type Constraint, MATTERS } from './constraint.js'
import { listSamples } from './samples.js'
import { BOUNDS, listForms, readNumbers, type Shape, shapeAt } from './shape.js'

/** A constraint, and whether it should hold. */
export interface WeightedConstraint extends Constraint {
  readonly wanted: boolean
  /** The cost of a value that does not meet it. */
  readonly weight: number
}

const OF_EACH_KIND: readonly MaybeJson[] = [
  ...['some text', '', 1, 0, true, false, null, undefined, ['item'], [], { key: 'value' }, {}],
  ...['true', 'false', '0', '1', 'yes', 'no'],
]
/** For code that no fact describes. */
const LONG_SHOTS: readonly Json[] = [
  'someone@example.com',
  ['someone@example.com'],
  'https://example.com/',
  '2024-01-15',
  -1,
  0.5,
  2,
  5,
  10,
  50,
  100,
  1000,
  1e6,
  'long text '.repeat(60),
  ['a', 'b', 'c', 'd'],
]
const DAY = 86_400_000
/** A later year has five digits, which no rule reads as a date. */
const LAST_INSTANT = Date.UTC(10_000, 0) - 1
const LONGEST = 100_000
const SIZES = ['minLength', 'maxLength', 'minItems', 'maxItems']
const MOST_NEEDLES = 4

const ORDERS = ['gt', 'gte', 'lt', 'lte']
const isOrder = ({ operator }: Constraint): boolean => ORDERS.includes(operator)

/** A dialect may read as a date what the native rules cannot order. */
const isForeignOrder = (constraint: Constraint): boolean =>
  isOrder(constraint) &&
  typeof constraint.value === 'string' &&
  (asNumber(constraint.value) ?? asInstant(constraint.value)) === undefined
const FAR_DATES = ['1900-01-01', '2999-01-01']

const distinct = <A extends MaybeJson>(values: readonly A[]): A[] => [
  ...new Map(values.map((value) => [value === undefined ? '' : canonical(value), value])).values(),
]

/** Each mark, and a point on either side of it before the next: a whole `unit` away where there is room. */
function around(marks: readonly number[], unit = 1): number[] {
  const sorted = distinct(marks).sort((a, b) => a - b)
  const stride = (mark: number): number => Math.max(unit, Math.abs(mark) * 2 ** -50)
  const near = sorted.flatMap((mark) => {
    const [below, above] = [Math.ceil(mark / unit) * unit, Math.floor(mark / unit) * unit]
    return [mark, above + stride(mark), below - stride(mark)]
  })
  const between = sorted.slice(1).map((mark, at) => mark / 2 + (sorted[at] ?? mark) / 2)
  return distinct([...near, ...between].filter(Number.isFinite))
}

/** A number as decimal text, which has a point and no exponent. */
export function writeDecimal(number: number): string {
  const { sign, digits, exponent } = toDecimal(number)
  if (sign === 0) return '0.0'
  const point = Math.max(exponent, 1)
  const padded = ('0'.repeat(point - exponent) + digits).padEnd(point + 1, '0')
  return `${sign < 0 ? '-' : ''}${padded.slice(0, point)}.${padded.slice(point)}`
}

/** A decimal text that lies between a double and its neighbour further from 0. */
export const writeJustBeyond = (number: number): string =>
  `${writeDecimal(number)}${'0'.repeat(number === 0 ? 330 : 20)}1`

/** As a number, as text, and as text that is equal in order but not in spelling. */
const spellings = (number: number): Json[] => [
  number,
  String(number),
  `${writeDecimal(number)}${Number.isInteger(number) ? '' : '0'}`,
]

/** Only a text lies between two doubles that are neighbours. */
const betweenNeighbours = (marks: readonly number[]): string[] =>
  marks
    .filter((a) => marks.some((b) => Math.abs(a) < Math.abs(b) && [a, b].includes(a / 2 + b / 2)))
    .map(writeJustBeyond)

function datesAround(instants: readonly number[]): string[] {
  return around(instants, DAY).flatMap((near) => {
    const instant = Math.min(near, LAST_INSTANT)
    const written = new Date(instant).toISOString()
    return [...(instant % DAY === 0 ? [written.slice(0, 10)] : []), written.replace('.000', ''), written]
  })
}

/** All the subsets of a few needles; of many, the wanted one and those one needle away from it. */
function needleSets(constraints: readonly WeightedConstraint[]): Json[][] {
  const needles = distinct(constraints.map(({ value = null }) => value))
  const hoped = distinct(constraints.filter(({ wanted }) => wanted).map(({ value = null }) => value))
  if (needles.length <= MOST_NEEDLES)
    return needles.reduce<Json[][]>((sets, needle) => [...sets, ...sets.map((set) => [...set, needle])], [[]])
  const toggled = (needle: Json): Json[] =>
    hoped.includes(needle) ? hoped.filter((one) => one !== needle) : [...hoped, needle]
  return [hoped, [], ...needles.map(toggled), ...needles.map((needle) => [needle])]
}

function resized(value: MaybeJson, size: number, item: Json, pad: string): Json[] {
  if (typeof value === 'string') {
    const zeros = '0'.repeat(Math.max(size - value.length, 0))
    return [asNumber(value) === undefined ? value.padEnd(size, pad).slice(0, size) : value.replace(/(?=\d)/, zeros)]
  }
  if (isList(value)) return [Array.from({ length: size }, (_, at) => value[at] ?? value.at(-1) ?? item)]
  if (!isObject(value) || size > 100) return []
  const more = Array.from({ length: size }, (_, at): [string, Json] => [`key${at}`, item])
  return [Object.fromEntries([...Object.entries(value), ...more].slice(0, size))]
}

interface Candidates {
  readonly values: readonly MaybeJson[]
  /** Every equivalence class has a value here. */
  readonly exhaustive: boolean
}

function areExhaustive(constraints: readonly WeightedConstraint[]): boolean {
  if (
    constraints.some((constraint) => constraint.rough || constraint.operator === MATTERS || isForeignOrder(constraint))
  )
    return false
  const sized = constraints.filter((constraint) => constraint.sized)
  if (sized.length > 0)
    return sized.length === constraints.length && sized.every(({ value }) => (asNumber(value) ?? 0) < LONGEST)
  const needles = distinct(constraints.filter(({ operator }) => operator === 'contains').map(({ value }) => value))
  return needles.length <= MOST_NEEDLES && (needles.length === 0 || !constraints.some(isOrder))
}

/** `borrowed` are the constraints of the variables that this one is compared with. */
export function listCandidates(
  constraints: readonly WeightedConstraint[],
  borrowed: readonly WeightedConstraint[],
  present: MaybeJson,
  shape: Shape,
): Candidates {
  const named = (...keywords: string[]): number[] => listForms(shape).flatMap((form) => readNumbers(form, ...keywords))
  const [bounds, sizes, steps] = [named(...BOUNDS), named(...SIZES), named('multipleOf')]
  const plain = [...constraints, ...borrowed].filter(({ sized }) => !sized)
  const constants = distinct(plain.flatMap(({ value }) => (value === undefined ? [] : [value])))
  const isRough = constraints.some(({ rough }) => rough)
  const isLinked = constraints.some(({ other }) => other)
  const samples = listSamples(shape, 'some text')
  const [item = 'item'] = listSamples(shapeAt(shape, [segment('0')]), 'item')

  // A character that no needle holds keeps a joined or padded text from holding one by chance.
  const printed = constants.map(print).join('')
  const gap = [...' _~|^'].find((character) => !printed.includes(character)) ?? '\u00b7'
  const pad = [...'az_~'].find((character) => !printed.toLowerCase().includes(character)) ?? '\u00b7'
  const sets = needleSets(
    [...constraints, ...borrowed].filter(({ operator, sized }) => operator === 'contains' && !sized),
  )
  const joined = sets.map((set) => (set.length > 0 ? set.map(print).join(gap) : pad))
  const words = constants.filter((value) => typeof value === 'string').slice(0, 6)
  const texts = [
    ...joined,
    ...joined.map((text) => text + pad),
    ...samples
      .filter((one) => typeof one === 'string')
      .slice(0, 1)
      .flatMap((one) => joined.flatMap((text) => [text + one, one + text])),
  ]
  const lists = [...sets, ...sets.map((set) => [...set, pad])]
  const pairs = words.flatMap((a, at) => words.slice(at + 1).map((b) => `${a} ${b}`))
  const variants = isRough
    ? [...words, ...joined].flatMap((word) => [word.toUpperCase(), word.toLowerCase(), ` ${word} `])
    : []

  const marks = [...constants.flatMap((value) => asNumber(value) ?? []), ...bounds, ...(isLinked ? [0, 1, 2, 3] : [])]
  const near = around(marks.length > 0 ? [...marks, 0] : [])
  const numbers = [...near, ...steps.flatMap((step) => around(marks, step)), ...(isLinked ? around(near) : [])]
  const digits = joined.filter((text) => /^\d+$/.test(text))
  const holding = digits.flatMap((text) =>
    near.flatMap((number) => [`${Math.trunc(number)}.${text}`, `${Math.trunc(number)}${text}`]),
  )
  const instants = [...constants, ...(isLinked ? samples : [])].flatMap((value) => asInstant(value) ?? [])
  const dates = datesAround(isLinked ? around(instants, DAY) : instants)

  const sized = constraints.filter((constraint) => constraint.sized)
  const measures = sized.flatMap(({ value, other }) => [asNumber(value) ?? 0, ...(other ? near : [])])
  const lengths = around([...measures, ...sizes]).filter(
    (size) => Number.isInteger(size) && size >= 0 && size <= LONGEST,
  )
  const stock = distinct([
    ...(isList(present) ? [present] : []),
    ...sets.toReversed(),
    ...joined,
    present,
    {},
    ...words,
  ])
  const fitted = lengths.flatMap((size) => stock.flatMap((value) => resized(value, size, item, pad)))

  const values = distinct([
    present,
    ...constants.filter((value) => value !== null),
    ...fitted,
    ...numbers,
    ...dates,
    ...joined,
    ...samples,
    ...OF_EACH_KIND,
    ...texts,
    ...lists,
    [item],
    [item, item],
    ...numbers.flatMap(spellings),
    ...constants.map(print),
    ...holding,
    ...betweenNeighbours(marks),
    ...(constraints.some(isForeignOrder) ? FAR_DATES : []),
    ...variants,
    ...pairs,
    ...(constraints.some(({ operator }) => operator === MATTERS) ? LONG_SHOTS : []),
  ])
  return { values, exhaustive: areExhaustive(constraints) }
}
