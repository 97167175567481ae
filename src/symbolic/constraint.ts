// Turns a comparison into constraints on variables, by undoing the paths, templates and filters that made its subject.
import { STEP } from '../analysis/terms.js'
import { holds, type Operator, OPERATOR_NAMES } from '../condition/operators.js'
import { asNumber } from '../condition/order.js'
import { type MaybeJson, isList, type Json } from '../value/json.js'
import { follow, type Segment, segment } from '../value/path.js'
import { print } from '../value/print.js'
import { type Variable, toVariableId, placed } from './variable.js'
import { endOf, type Filtering, isFixed, type Provenance, pick } from './provenance.js'

/** A test of two symbolic values. */
export interface Comparison {
  readonly subject: Provenance
  readonly operator: string
  readonly value: Provenance
  readonly strict: boolean
}

/** The operator of a comparison that only says that its subject matters. */
export const MATTERS = 'matters'

export const findOperator = (written: unknown): Operator | undefined => OPERATOR_NAMES.find((name) => name === written)

/** By the native rules, which are near a dialect's but not the same. */
export function holdsNatively(operator: string, found: MaybeJson, value: MaybeJson, strict: boolean): boolean {
  const known = findOperator(operator)
  return known !== undefined && holds(known, found, value, strict)
}

interface Demand {
  readonly operator: string
  readonly value: MaybeJson
  readonly strict: boolean
  /** It is about the length. */
  readonly sized?: boolean
  /** It has passed through something, so that the variable may have to differ from what it says. */
  readonly rough?: boolean
}

export interface Constraint extends Demand {
  readonly variable: Variable
  /** What it is compared with in place of `value`: a variable or its length, plus an offset if that is a number. */
  readonly other?: { readonly id: string; readonly sized?: boolean; readonly offset: number }
}

/** The demand stays as it is where the sum is no JSON number. */
const shifted = (demand: Demand, by: number): Demand => {
  const sum = (asNumber(demand.value) ?? NaN) + by
  return Number.isFinite(sum) ? { ...demand, value: sum } : demand
}

const sumOfOthers = (list: MaybeJson): number =>
  isList(list) ? list.slice(0, -1).reduce<number>((sum, item) => sum + (asNumber(item) ?? 0), 0) : 0

const nested = (path: Json | undefined, value: MaybeJson): MaybeJson =>
  placed(undefined, print(path).split('.').map(segment), value, () => undefined)

function parsed(value: MaybeJson): MaybeJson {
  try {
    return JSON.parse(print(value)) as Json
  } catch {
    return value
  }
}

/** The demand stays as it is where the product is no JSON number. */
function scaled(demand: Demand, by: number): Demand {
  const product = (asNumber(demand.value) ?? NaN) * by
  const operator = by < 0 ? (MIRRORED[demand.operator] ?? demand.operator) : demand.operator
  return Number.isFinite(product) ? { ...demand, operator, value: product } : demand
}

/** What a demand on a filter's result asks of its arguments, its value staying as it is. */
function throughArguments(
  { name, args: keys }: Filtering,
  [of, ...args]: readonly Provenance[],
  exact: Demand,
): Constraint[] {
  const demand = { ...exact, rough: true }
  const [first] = args
  if (!first || args.every(isFixed)) return []
  const number = asNumber(of?.value) ?? NaN
  if (name === STEP)
    return keys.flatMap((value) => constrain(first, { operator: 'equals', value, strict: true, rough: true }))
  const own =
    name === 'plus'
      ? shifted(demand, -number)
      : name === 'minus'
        ? shifted(scaled(demand, -1), number)
        : name === 'times'
          ? scaled(demand, 1 / number)
          : demand
  return args.flatMap((argument) => constrain(argument, own))
}

/** What it asks of the filter's value, its arguments staying as they are. */
function throughFilter({ name, args }: Filtering, of: Provenance, exact: Demand): Constraint[] {
  const demand = { ...exact, rough: true }
  const { operator, value, sized } = demand
  const [first, second] = args
  const valued = (other: MaybeJson): Constraint[] => constrain(of, sized ? demand : { ...demand, value: other })
  const holding = (item: MaybeJson): Constraint[] =>
    constrain(of, { operator: 'contains', value: item, strict: true, rough: true })
  switch (name) {
    case 'length':
      return constrain(of, { ...exact, sized: true })
    case 'plus':
      return constrain(of, shifted(demand, -Number(first)))
    case 'minus':
      return constrain(of, shifted(demand, Number(first)))
    case 'times':
    case 'divided_by':
      return constrain(of, scaled(demand, name === 'times' ? 1 / Number(first) : Number(first)))
    case 'sum':
    case 'min':
    case 'max':
      return constrain(pick(of, [endOf('last')]), name === 'sum' ? shifted(demand, -sumOfOthers(of.value)) : demand)
    case 'if':
      return constrain(of, { operator: 'not_empty', value: null, strict: false, rough: true })
    case 'split':
      return sized
        ? holding(
            Array<string>(Math.min(Math.abs(Math.trunc(asNumber(value) ?? 0)), 1000) + 1)
              .fill('a')
              .join(print(first)),
          )
        : valued(isList(value) ? value.map(print).join(print(first)) : value)
    case 'parse_json':
      return valued(JSON.stringify(value))
    case 'keys':
      return valued(Object.fromEntries([value].flat().map((key) => [print(key), true])))
    case 'first':
    case 'last':
      return [...constrain(pick(of, [endOf(name)]), demand), ...(sized ? [] : constrain(of, demand))]
    case 'json':
      return valued(operator === 'contains' ? value : parsed(value))
    case 'join':
      return valued(operator === 'contains' ? value : print(value).split(print(first)))
    case 'pluck':
      return valued(isList(value) ? value.map((item) => nested(first, item) ?? null) : nested(first, value))
    case 'where':
      if (args.length < 3) return [...holding(nested(first, second ?? true)), ...constrain(of, demand)]
      return [
        ...constrain(pick(of, [endOf('first'), ...print(first).split('.').map(segment)]), {
          operator: print(second),
          value: args[2],
          strict: false,
          rough: true,
        }),
        ...constrain(of, demand),
      ]
    case 'slice': {
      const skipped = Number.isInteger(first) ? Math.min(Math.max(Number(first), 0), 1000) : 0
      if (sized) return constrain(of, shifted(demand, skipped))
      return valued(isList(value) ? [...Array<Json>(skipped).fill(null), ...value] : '_'.repeat(skipped) + print(value))
    }
    default:
      return constrain(of, demand)
  }
}

/** What each part must be for a text to be `whole`: the fixed parts are looked for in it, from the left. */
function split(parts: readonly Provenance[], whole: string): string[] {
  let rest = whole
  return parts.map((part, at) => {
    const [own, next] = [print(part.value), parts[at + 1]]
    const mark = next && isFixed(next) ? print(next.value) : ''
    const end = at === parts.length - 2 && mark ? rest.lastIndexOf(mark) : mark ? rest.indexOf(mark) : -1
    const length = isFixed(part) ? (rest.startsWith(own) ? own.length : 0) : end < 0 ? rest.length : end
    const piece = rest.slice(0, length)
    rest = rest.slice(length)
    return piece
  })
}

function throughText(origin: Provenance, demand: Demand): Constraint[] {
  const { parts } = origin
  const pieces = split(parts, print(demand.value))
  return parts.flatMap((part, at) => {
    if (demand.sized) return constrain(part, shifted(demand, print(part.value).length - print(origin.value).length))
    const own = constrain(part, { ...demand, value: pieces[at] })
    if (demand.operator.endsWith('equals')) return own
    return [...constrain(part, demand), ...(demand.operator === 'contains' && pieces[at] ? own : [])]
  })
}

/** The path into a filter's input that leads where `path` does in its output. */
const pluckedPath = ({ name, args }: Filtering, path: readonly Segment[]): readonly Segment[] =>
  name === 'pluck' ? path.toSpliced(1, 0, ...print(args[0]).split('.').map(segment)) : path

function constrain(origin: Provenance, exact: Demand): Constraint[] {
  const demand = { ...exact, rough: true }
  const [inner = origin] = origin.parts
  switch (origin.kind) {
    case 'fixed':
      return []
    case 'given':
      return [{ ...exact, variable: origin.variable }]
    case 'filtered':
      return [...throughFilter(origin.call, inner, exact), ...throughArguments(origin.call, origin.parts, exact)]
    case 'text':
      return throughText(origin, demand)
    case 'picked':
      if (inner.kind === 'filtered' && inner.call.name === 'parse_json')
        return constrain(inner, { ...demand, value: placed(undefined, origin.path, demand.value, () => undefined) })
      return inner.kind === 'filtered' && inner.parts[0]
        ? [
            ...constrain(inner, { operator: 'not_empty', value: null, strict: false, rough: true }),
            ...constrain(pick(inner.parts[0], pluckedPath(inner.call, origin.path)), demand),
          ]
        : []
    case 'list':
    case 'object': {
      const keys = origin.kind === 'object' ? origin.keys : origin.parts.map((_, at) => String(at))
      const member = (at: number): MaybeJson => follow(demand.value, [segment(keys[at] ?? '')])
      const ofParts = origin.parts.flatMap((part, at) =>
        demand.operator === 'contains'
          ? constrain(part, { ...demand, operator: 'equals' })
          : constrain(part, demand.operator.endsWith('equals') ? { ...demand, value: member(at) } : demand),
      )
      const ofSpine =
        origin.kind === 'list' && origin.spine
          ? constrain(origin.spine, {
              ...demand,
              operator: demand.operator.endsWith('empty') ? demand.operator : MATTERS,
            })
          : []
      return [...ofSpine, ...ofParts]
    }
    case 'blend':
      return origin.parts.flatMap((part) => [
        ...constrain(part, demand),
        ...(demand.operator === 'contains' && isList(origin.value)
          ? constrain(part, { ...demand, operator: 'equals' })
          : []),
      ])
  }
}

const MIRRORED: Readonly<Record<string, string>> = { gt: 'lt', gte: 'lte', lt: 'gt', lte: 'gte', contains: 'equals' }

export function deriveConstraints({ subject, operator, value, strict }: Comparison): Constraint[] {
  const forward = constrain(subject, { operator, value: value.value, strict, rough: !isFixed(value) })
  if (isFixed(value)) return forward
  const mirrored = { operator: MIRRORED[operator] ?? operator, value: subject.value, strict, rough: true }
  const members = operator === 'contains' && isList(subject.value) ? subject.value.slice(0, 3) : []
  const backward = [mirrored, ...members.map((member) => ({ ...mirrored, value: member }))].flatMap((demand) =>
    constrain(value, demand),
  )
  // Carried back from 0, a constraint shows what was added to its variable on the way.
  const [[a], [b]] = [
    constrain(subject, { ...mirrored, operator, value: 0 }),
    constrain(value, { ...mirrored, value: 0 }),
  ]
  if (!a || !b || subject.kind === 'blend' || value.kind === 'blend') return [...forward, ...backward]
  const linked = (own: Constraint, other: Constraint, present: Constraint | undefined): Constraint => ({
    ...own,
    value: present?.value,
    other: {
      id: toVariableId(other.variable),
      sized: other.sized,
      offset: (asNumber(own.value) ?? 0) - (asNumber(other.value) ?? 0),
    },
  })
  return [linked(a, b, forward[0]), linked(b, a, backward[0])]
}
