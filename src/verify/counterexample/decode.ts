// Turns a model into JSON. The solver gives a text, a list or an object only as an id and what some functions make of
// it, so each is built to agree with those as far as it can. A replay has the last word.
import { listCandidates, writeDecimal, writeJustBeyond } from '../../symbolic/candidates.js'
import { type Comparison, deriveConstraints } from '../../symbolic/constraint.js'
import { fixed, given, type Provenance } from '../../symbolic/provenance.js'
import { listSamples } from '../../symbolic/samples.js'
import { type Shape, shapeOf } from '../../symbolic/shape.js'
import { equal } from '../../value/equality.js'
import type { Json, MaybeJson } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import type { Expr } from '../smt/expression.js'
import { type Model, readRational, show } from '../smt/model.js'
import { compareRationals, nextDown, nextUp, type Rational, toDouble, toRational } from '../smt/rational.js'
import { kindOf } from '../values/functions.js'
import { INCLUDES } from '../values/text.js'

const LONGEST_LIST = 200_000
/** How many filters in a row a candidate is followed through. */
const FILTER_DEPTH = 3

/** Whether the model gives some list more items than this. */
export const hasListOver = ({ expressions, valueOf }: Model, most: number): boolean =>
  expressions.some((call) => {
    const [list] = call.kind === 'function' && call.name === 'size' ? call.args : []
    if (!list || !show(valueOf(list) ?? '').startsWith('(list')) return false
    return toDouble(readRational(valueOf(call)) ?? [0n, 1n]) > most
  })

const toFiniteDouble = (number: Rational): number =>
  Math.max(-Number.MAX_VALUE, Math.min(toDouble(number), Number.MAX_VALUE)) + 0

/** A decimal text that lies where a rational does among the doubles. */
function writePosition(position: Rational): string {
  const nearest = toFiniteDouble(position)
  const side = compareRationals(position, toRational(nearest))
  if (side === 0) return writeDecimal(nearest).replace(/\.0$/, '')
  return writeJustBeyond(side * nearest >= 0 ? nearest : side < 0 ? nextDown(nearest) : nextUp(nearest))
}

function writeInstant([numerator, denominator]: Rational): string | undefined {
  const written = new Date(Math.floor(toDouble([numerator, denominator]))).toJSON() as string | null
  return numerator % denominator === 0n ? written?.replace('T00:00:00.000Z', '') : written?.replace('Z', '5Z')
}

export interface Decoder {
  readonly decode: (expr: Expr) => MaybeJson
  /** Whether the model gives the value itself, and not only an id. */
  readonly isGround: (expr: Expr) => boolean
}

export function createDecoder(model: Model, constants: ReadonlyMap<string, Json>): Decoder {
  const idOf = (expr: Expr): string => show(model.valueOf(expr) ?? '')
  const isGround = (expr: Expr): boolean => constants.has(idOf(expr)) || !/^\((text|list|object) /.test(idOf(expr))
  const [uses, sources] = [new Map<string, Expr[]>(), new Map<string, Expr[]>()]
  for (const call of model.expressions.filter(({ kind }) => kind === 'function')) {
    for (const id of new Set(call.args.filter((arg) => !isGround(arg)).map(idOf))) addTo(uses, id, call)
    if (!isGround(call) && call.name !== 'member' && call.name !== 'item') addTo(sources, idOf(call), call)
  }
  const built = new Map<string, Json>()
  const taken = new Set([...constants.values()].map((value) => JSON.stringify(value)))

  const usesOf = (id: string, name: string): Expr[] =>
    (uses.get(id) ?? []).filter((call) => call.name === name && call.args[0] && idOf(call.args[0]) === id)

  const observe = (id: string, name: string): MaybeJson[] => usesOf(id, name).map(decode)
  const decodeSecond = ({ args: [, second] }: Expr): MaybeJson => second && decode(second)

  function buildList(id: string): Json {
    const items = new Map(usesOf(id, 'item').map((call) => [decodeSecond(call), call]))
    const [size = 0] = observe(id, 'size')
    const itemAt = (at: number): Json => {
      const call = items.get(at) ?? items.get(0)
      return (call && decode(call)) ?? null
    }
    return Array.from({ length: Math.min(Number(size), LONGEST_LIST) }, (_, at) => itemAt(at))
  }

  function buildObject(id: string): Json {
    const members = new Map<string, Json>()
    for (const call of usesOf(id, 'member')) {
      const [key, value] = [decodeSecond(call), decode(call)]
      if (typeof key === 'string' && value !== undefined) members.set(key, value)
    }
    const [size = 0] = observe(id, 'size')
    while (members.size < Math.min(Number(size), LONGEST_LIST)) members.set(`key${members.size}`, built.size)
    return Object.fromEntries(members)
  }

  /** What the model says of a text, and of what is made of it. `origin` is how it comes from the text being built. */
  function listComparisons(id: string, origin: Provenance, depth: number): Comparison[] {
    const compare = (subject: Provenance, operator: string, value: MaybeJson): Comparison[] =>
      value === undefined || value === null ? [] : [{ subject, operator, value: fixed(value), strict: true }]
    const locate = (test: string, name: string, write: (at: Rational) => MaybeJson): Comparison[] => {
      const [position = [0n, 1n] as const] = usesOf(id, name).map((call) => readRational(model.valueOf(call)))
      return observe(id, test)[0] === true ? compare(origin, 'equals', write(position)) : []
    }
    const ofResults = (uses.get(id) ?? []).flatMap((call) => {
      const made = call.trace?.(call.args.map((arg) => (idOf(arg) === id ? origin : fixed(decode(arg)))))
      if (!made || depth < 0) return []
      const isOpenText = !isGround(call) && idOf(call).startsWith('(text')
      return isOpenText ? listComparisons(idOf(call), made, depth - 1) : compare(made, 'equals', decode(call))
    })
    return [
      ...locate('is decimal', 'decimal', writePosition),
      ...locate('is date', 'instant', writeInstant),
      ...usesOf(id, INCLUDES).flatMap((call) => (decode(call) ? compare(origin, 'contains', decodeSecond(call)) : [])),
      ...ofResults,
    ]
  }

  /** The search's candidates for a text, but for a first one that differs for each text, to keep them apart. */
  function proposeTexts(id: string, shape: Shape): readonly MaybeJson[] {
    const fresh = `${String.fromCharCode(97 + (built.size % 26))}_${built.size}`
    const constraints = listComparisons(id, given({ source: id, path: [] }, fresh), FILTER_DEPTH).flatMap(
      deriveConstraints,
    )
    const wanted = constraints.map((constraint) => ({ ...constraint, wanted: true, weight: 1 }))
    return listCandidates(wanted, [], fresh, shape).values
  }

  /** In how many points a candidate differs from what the model says of the value with this id. */
  function countMisses(id: string, candidate: MaybeJson, depth: number): number {
    return (uses.get(id) ?? []).reduce((misses, call) => {
      if (!call.evaluate) return misses
      const result = call.evaluate(call.args.map((arg) => (idOf(arg) === id ? candidate : decode(arg))))
      if (!isGround(call)) return misses + (depth > 0 ? countMisses(idOf(call), result, depth - 1) : 0)
      if ((result === undefined && call.sort !== 'Value') || equal(result, decode(call))) return misses
      // A length is seldom the point: the solver gives one to every text.
      return misses + (call.name === 'size' ? 0.4 : 1)
    }, 0)
  }

  function build(id: string, kind: string): Json {
    // What holds itself, which the solver does not rule out, holds null there.
    built.set(id, null)
    const shapes = (uses.get(id) ?? []).flatMap((call) => (call.shape && decode(call) === true ? [call.shape] : []))
    const own =
      kind === 'text'
        ? proposeTexts(id, shapes[0] ?? shapeOf(undefined))
        : [kind === 'list' ? buildList(id) : buildObject(id)]
    const made = (sources.get(id) ?? []).map((call) => call.evaluate?.(call.args.map(decode)))
    const samples = shapes.flatMap((shape) => listSamples(shape, 'a'))
    const candidates = [...made, ...own, ...samples].filter((one): one is Json => kindOf(one) === kind)
    const costOf = (one: Json): number =>
      countMisses(id, one, FILTER_DEPTH) + (taken.has(JSON.stringify(one)) ? 0.5 : 0) - (made.includes(one) ? 1 : 0)
    const costs = candidates.map(costOf)
    const best = candidates[costs.indexOf(Math.min(...costs))] ?? null
    built.set(id, best)
    taken.add(JSON.stringify(best))
    return best
  }

  function decode(expr: Expr): MaybeJson {
    const printed = model.valueOf(expr)
    if (printed === undefined || printed === 'missing') return undefined
    if (expr.sort === 'Bool') return printed === 'true'
    if (printed === 'null') return null
    const [kind, inner] = expr.sort === 'Value' ? printed : ['number', printed]
    if (kind === 'boolean') return inner === 'true'
    if (kind === 'number') return toFiniteDouble(readRational(inner) ?? [0n, 1n])
    const id = show(printed)
    return constants.get(id) ?? (built.has(id) ? built.get(id) : build(id, show(kind ?? '')))
  }

  return { decode, isGround }
}
