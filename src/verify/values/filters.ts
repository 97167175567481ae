// Filters on symbolic values. One that has no model here is a function of which only the type is known.
import * as E from 'fp-ts/lib/Either.js'
import type { Call } from '../../analysis/facts.js'
import { applyCall, STEP } from '../../analysis/terms.js'
import { findOperator } from '../../symbolic/constraint.js'
import { isUsersFilter } from '../../symbolic/interpret-term.js'
import type { FieldType } from '../../state/field.js'
import { fixed, PROVENANCE } from '../../symbolic/provenance.js'
import { getOwn, type MaybeJson, quote } from '../../value/json.js'
import { segment, toSegment } from '../../value/path.js'
import * as S from '../smt/expression.js'
import { calculate, finiteOrNull, roundWith } from './arithmetic.js'
import { concatenate, followPath, hasIndex, takeStep } from './containers.js'
import * as F from './functions.js'
import * as L from './list-filters.js'
import { placeAsNumber, testBlank, testEmpty, testRule } from './rules.js'
import * as V from './value.js'
import type { Value } from './value.js'

export const KINDS_OF_TYPE: Readonly<Record<FieldType, readonly F.Kind[]>> = {
  string: ['text'],
  number: ['number'],
  integer: ['number'],
  boolean: ['boolean'],
  object: ['object'],
  list: ['list'],
  any: V.JSON_KINDS,
}

const evaluateCall = (call: Call, [value, ...args]: readonly MaybeJson[]): MaybeJson =>
  E.getOrElse((): MaybeJson => null)(applyCall(call, value, args)) ?? null

/** Any value of the filter's type, but always the same for the same value and arguments. */
function applyUninterpreted(call: Call, value: Value, args: readonly Value[]): Value {
  const { name, filter } = call
  const kinds = KINDS_OF_TYPE[filter?.gives ?? 'any']
  const isOurs = !isUsersFilter(call)
  const hasPlainArguments = call.args.every(({ kind }) => kind === 'constant')
  const accepts = filter?.takes ? V.is(value, ...filter.takes.flatMap((type) => KINDS_OF_TYPE[type])) : S.TRUE
  const possible = isOurs && hasPlainArguments ? kinds : [...new Set([...kinds, 'null' as const])]
  const term = S.call(
    `${isOurs ? 'filter' : 'own filter'} ${name}`,
    'Value',
    [value, ...args].map((one) => V.orNull(one).term),
    {
      evaluate: isOurs ? (values) => evaluateCall(call, values) : undefined,
      trace: ([of = fixed(null), ...given]) => PROVENANCE.filter(of, call, given),
      axioms: (self) => [S.implies(accepts, S.some(possible.map((kind) => F.hasKind(self, kind))))],
      obstacle: isOurs
        ? `it depends on what the filter ${quote(name)} gives. Test the same expression as the invariant does, or give the value a schema with an enum`
        : `it depends on your filter ${quote(name)}, which may give any value. Test its result in a condition`,
    },
  )
  return V.choose(accepts, V.opaque(term, possible), V.NULL)
}

function takeComputedStep(value: Value, key: Value): Value {
  if (key.cases)
    return key.cases.reduce((rest, one) => {
      const step = toSegment(one.value)
      return V.choose(one.when, step ? takeStep(value, step) : V.MISSING, rest)
    }, V.MISSING)
  const number = V.numberOf(key)
  const isIndex = S.and(V.is(key, 'number'), S.isInteger(number))
  const at = S.ite(S.lt(number, S.ZERO), S.add(V.sizeOf(value), number), number)
  const name = S.ite(isIndex, F.printNumber(key.term), key.term)
  const table = value.cases?.length === 1 ? value.cases[0]?.value : undefined
  const member =
    F.kindOf(table) === 'object'
      ? Object.keys(table ?? {}).reduce(
          (rest, own) => V.choose(S.eq(name, F.toTerm(own)), V.getMember(value, own), rest),
          V.MISSING,
        )
      : V.opaque(F.memberOf(value.term, name))
  const inObject = V.choose(S.and(V.is(value, 'object'), S.or(isIndex, V.is(key, 'text'))), member, V.MISSING)
  return V.choose(S.and(isIndex, hasIndex(value, at)), V.getItem(value, at), inObject)
}

interface Use extends L.ListCall {
  readonly call: Call
  /** The arguments, if they are all constants. */
  readonly constants?: readonly MaybeJson[]
}

function roundDecimals({ call, list: value, constants }: Use): Value | undefined {
  const [digits = 0] = constants ?? []
  if (!constants || typeof digits !== 'number' || evaluateCall(call, [0, ...constants]) === null) return undefined
  const number = V.numberOf(value)
  const rounded = roundWith(`round ${digits}`, number, 0.500001 * 10 ** -digits, {
    evaluate: ([double]) => evaluateCall(call, [double, ...constants]),
    axioms: (self) => [digits === 0 ? S.isInteger(self) : S.TRUE],
  })
  const { least, most, isWhole } = V.rangeOf(value)
  const range = { least: Math.floor(least), most: Math.ceil(most), isWhole: digits === 0 }
  const result = isWhole ? { ...V.fromNumber(number), range: V.rangeOf(value) } : { ...V.fromNumber(rounded), range }
  return value.kinds.includes('number') ? V.choose(V.is(value, 'number'), result, V.NULL) : V.NULL
}

function readNumber({ list: value }: Use): Value {
  const { exists, at } = placeAsNumber(value)
  const nearest = finiteOrNull(roundWith('nearest double', at, 0, { evaluate: ([double]) => double }), exists)
  return V.choose(
    V.is(value, 'number'),
    V.fromNumber(V.numberOf(value)),
    value.kinds.includes('text') ? nearest : V.NULL,
  )
}

/** For a filter that is modelled on lists, and that also takes texts. */
const onListElse = ({ call, list, args }: Use, ofList: Value): Value => {
  const ofText = list.kinds.includes('text') ? applyUninterpreted(call, list, args) : V.NULL
  return V.choose(V.is(list, 'text'), ofText, V.choose(V.is(list, 'list'), ofList, V.NULL))
}

function readPath({ args: [path] }: Use): ((item: Value) => Value) | undefined {
  const written = path?.cases?.length === 1 ? path.cases[0]?.value : undefined
  return typeof written === 'string' ? (item) => followPath(item, written.split('.').map(segment)) : undefined
}

function where(use: Use): Value | undefined {
  const [read, [, second, third]] = [readPath(use), use.args]
  const written = third ? second?.cases?.[0]?.value : second ? 'equals' : 'not_empty'
  const operator = findOperator(written)
  if (!read || !operator) return undefined
  const wanted = third ?? second ?? V.NULL
  return L.keepItems(use, (item) => testRule({ operator, strict: false }, read(item), wanted, use.unfoldedItems))
}

/** No text or list that fits in memory is longer. */
const MOST_SIZE = 2 ** 32

const isWhole = (value: MaybeJson): value is number => Number.isSafeInteger(value)
const arePaths = ({ constants }: Use): boolean => constants?.every((path) => typeof path === 'string') === true

/** Each gives `undefined` where it does not apply. */
const MODELS: Readonly<Record<string, (use: Use, value: Value, ...args: Value[]) => Value | undefined>> = {
  [STEP]: (_, value, key) => takeComputedStep(value, key),
  raw: (_, value) => value,
  default: (_, value, fallback) => V.choose(testBlank(value), V.orNull(fallback), V.orNull(value)),
  if: (_, value, then, otherwise = V.NULL) => V.orNull(V.choose(testEmpty(value), otherwise, then)),
  length: (_, value) => ({ ...V.fromNumber(V.sizeOf(value)), range: { least: 0, most: MOST_SIZE, isWhole: true } }),
  plus: (_, a, b) => calculate('plus', a, b),
  minus: (_, a, b) => calculate('minus', a, b),
  times: (_, a, b) => calculate('times', a, b),
  divided_by: (_, a, b) => calculate('divided_by', a, b),
  round: roundDecimals,
  number: readNumber,
  first: (use, value) => onListElse(use, V.orNull(takeStep(value, segment('0')))),
  last: (use, value) => onListElse(use, V.orNull(takeStep(value, segment('-1')))),
  concat: (_, a, b) => V.choose(S.and(V.is(a, 'list'), V.is(b, 'list')), concatenate(a, b), V.NULL),
  sum: (use) => L.aggregateItems(use, 'sum'),
  min: (use) => L.aggregateItems(use, 'min'),
  max: (use) => L.aggregateItems(use, 'max'),
  reverse: (use) => L.reverseItems(use),
  sort: (use) => (arePaths(use) ? L.rearrangeItems(use, true) : undefined),
  unique: (use) => (arePaths(use) ? L.rearrangeItems(use, false) : undefined),
  where,
  pluck(use) {
    const read = readPath(use)
    return read && L.mapItems(use, read)
  },
  slice(use) {
    const [from, to] = use.constants ?? []
    return isWhole(from) && (use.args.length === 1 || isWhole(to))
      ? onListElse(use, L.sliceItems(use, from, isWhole(to) ? to : undefined))
      : undefined
  },
}

/** Any filter but `each`, whose template needs a scope. */
export function applyFilter(call: Call, value: Value, args: readonly Value[], unfoldedItems: number): Value {
  if (isUsersFilter(call)) return applyUninterpreted(call, value, args)
  const known = V.mapCases([value, ...args], (...values) => evaluateCall(call, values))
  if (known) return known
  const [only, ...others] = V.combineCases(args) ?? []
  const constants = others.length === 0 ? only?.values : undefined
  const use = { call, name: `${call.name} of a list`, list: value, args, constants, unfoldedItems }
  return getOwn(MODELS, call.name)?.(use, value, ...args) ?? applyUninterpreted(call, value, args)
}
