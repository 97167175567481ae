// Turns a model into JSON. The solver gives a text, a list or an object only as an id and what some functions make of
// it, so each is built to agree with those as far as it can. A replay has the last word.
import { equal } from '../../value/equality.js'
import { isList, type Json, type MaybeJson } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import { print } from '../../value/print.js'
import type { Expr } from '../smt/expression.js'
import { type Model, readRational, show } from '../smt/model.js'
import { type Rational, toDouble } from '../smt/rational.js'
import { proposeTexts } from './texts.js'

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

  /** Texts that may do for this one, or for what a filter makes of it. */
  function proposeText(id: string, depth: number): string[] {
    const needles = usesOf(id, 'includes').flatMap((call) => (decode(call) === true ? [print(decodeSecond(call))] : []))
    const made = (depth > 0 ? (uses.get(id) ?? []) : []).flatMap((call) => {
      if (call.sort !== 'Value' || /^(member|item|read number)$/.test(call.name)) return []
      const others = call.args.filter(isGround).map((arg) => print(decode(arg)))
      if (!isGround(call) && idOf(call).startsWith('(text'))
        return proposeText(idOf(call), depth - 1).map((result) => ({ result, others }))
      const result = decode(call)
      return [print(result), isList(result) ? result.map(print).join(others[0] ?? '') : ''].map((text) => ({
        result: text,
        others,
      }))
    })
    const locate = (test: string, name: string): Rational | undefined => {
      const [position] = usesOf(id, name).map((call) => readRational(model.valueOf(call)))
      return observe(id, test)[0] === true ? (position ?? [0n, 1n]) : undefined
    }
    const instant = locate('is date', 'instant')
    const [size] = observe(id, 'size')
    return proposeTexts({
      decimal: locate('is decimal', 'decimal'),
      instant: instant && toDouble(instant),
      size: typeof size === 'number' ? size : undefined,
      needles,
      made,
      serial: built.size,
    })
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
    const own = kind === 'text' ? proposeText(id, FILTER_DEPTH) : [kind === 'list' ? buildList(id) : buildObject(id)]
    const made = (sources.get(id) ?? []).map((call) => call.evaluate?.(call.args.map(decode)))
    const examples = (uses.get(id) ?? []).flatMap((call) => (decode(call) === true ? (call.examples?.() ?? []) : []))
    const candidates = [...made, ...own, ...examples].filter(
      (one): one is Json => typeof one === typeof own[0] && one !== null,
    )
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
    if (kind === 'number') {
      const double = toDouble(readRational(inner) ?? [0n, 1n])
      return Number.isFinite(double) ? double + 0 : Math.sign(double) * Number.MAX_VALUE
    }
    const id = show(printed)
    return constants.get(id) ?? (built.has(id) ? built.get(id) : build(id, show(kind ?? '')))
  }

  return { decode, isGround }
}
