// Studio's rules. Testing one fails where PHP would fail on turning a container into text.
import * as E from 'fp-ts/lib/Either.js'
import type { Operator } from '../../condition/rule.js'
import type { State } from '../../state/field.js'
import type { Fault } from '../../value/fault.js'
import type { DocumentPath } from '../../value/finding.js'
import { getOwn, isList, type Json, type MaybeJson } from '../../value/json.js'
import { asInstant } from './instant.js'
import { anyText, castToText, floatText } from './print.js'
import {
  asFlag,
  asNumber,
  getMember,
  isContainer,
  isTruthy,
  lookUp,
  looselyEqual,
  strictlyEqual,
  trim,
} from './values.js'

export const VALUE_TYPES = ['auto', 'string', 'number', 'boolean', 'null', 'date']

/** The right side of a comparison. PHP tells the float made from "1.0" from the integer 1; JSON does not. */
export interface Operand {
  readonly value: Json
  readonly float?: boolean
  readonly date?: boolean
}

function numberFrom(value: Json): Operand | undefined {
  const number = asNumber(value)
  return number === undefined ? undefined : { value: number, float: typeof value === 'string' && value.includes('.') }
}

const WORDS: Readonly<Record<string, Operand>> = {
  null: { value: null },
  true: { value: true },
  false: { value: false },
}

export function readOperand(rule: Json): Operand {
  const value = getMember(rule, 'value') ?? null
  switch (getMember(rule, 'value_type')) {
    case 'string':
      return { value: anyText(value) }
    case 'number':
      return numberFrom(value) ?? { value: null }
    case 'boolean':
      return { value: typeof value === 'string' ? (asFlag(value) ?? false) : isTruthy(value) }
    case 'null':
      return { value: null }
    case 'date':
      return { value: value === null ? null : trim(anyText(value)), date: true }
    default:
      return (typeof value === 'string' ? (getOwn(WORDS, trim(value)) ?? numberFrom(value)) : undefined) ?? { value }
  }
}

export const textOfOperand = ({ value, float }: Operand): string =>
  float && typeof value === 'number' ? floatText(value) : anyText(value)

/** Whether `equals` compares the two sides as flags. */
export const isFlagLike = (value: Json): boolean =>
  typeof value === 'boolean' || (typeof value === 'string' && /^(?:true|false)$/i.test(trim(value)))

type Test = (found: Json, operand: Operand, strict: boolean) => boolean

const equals: Test = (found, { value, float }, strict) => {
  if (isFlagLike(value)) return asFlag(found) === asFlag(value)
  return strict ? !(float && Number.isInteger(found)) && strictlyEqual(found, value) : looselyEqual(found, value)
}

const ordered =
  (compare: (left: number, right: number) => boolean): Test =>
  (found, { value, date }) => {
    const [left, right] = [found, value].map(date ? asInstant : asNumber)
    return left !== undefined && right !== undefined && compare(left, right)
  }

const TESTS: Readonly<Record<Operator, Test>> = {
  not_empty: (found) => isTruthy(found),
  empty: (found) => !isTruthy(found),
  is_null: (found) => found === null,
  is_not_null: (found) => found !== null,
  is_true: (found) => asFlag(found) === true,
  is_false: (found) => asFlag(found) === false,
  contains: (found, operand) => typeof found === 'string' && found.includes(textOfOperand(operand)),
  gt: ordered((left, right) => left > right),
  gte: ordered((left, right) => left >= right),
  lt: ordered((left, right) => left < right),
  lte: ordered((left, right) => left <= right),
  equals,
  not_equals: (found, operand, strict) => !equals(found, operand, strict),
}

const isOperator = (name: MaybeJson): name is Operator => typeof name === 'string' && Object.hasOwn(TESTS, name)

/** The operator's native name. Undefined for one that Studio does not know, and takes as `not_empty`. */
export function readOperator(rule: Json): Operator | undefined {
  const name = getMember(rule, 'operator') ?? 'not_empty'
  return name === 'is_empty' ? 'empty' : isOperator(name) ? name : undefined
}

export const readPath = (rule: Json): string[] => anyText(getMember(rule, 'state_key') ?? 'input').split('.')

export const isStrict = (rule: Json): boolean => isTruthy(getMember(rule, 'strict'))

/** Whether a rule holds of the value that its path has found. */
export const holdsFor = (rule: Json, found: Json): boolean =>
  TESTS[readOperator(rule) ?? 'not_empty'](found, readOperand(rule), isStrict(rule))

/** Why testing a rule fails, if it does. `found` is the value that its path finds. */
export function findCastFault(rule: Json, found: Json): Fault | undefined {
  const type = getMember(rule, 'value_type')
  const isSearched = readOperator(rule) === 'contains' && typeof found === 'string'
  const cast =
    type === 'string' || type === 'date' ? getMember(rule, 'value') : isSearched ? readOperand(rule).value : null
  const casts = [castToText(getMember(rule, 'state_key'), "A rule's state_key"), castToText(cast, "A rule's value")]
  return casts.find(E.isLeft)?.left
}

export function holds(rule: Json, state: State): E.Either<Fault, boolean> {
  const found = lookUp(state, readPath(rule))
  const fault = findCastFault(rule, found)
  return fault ? E.left(fault) : E.right(holdsFor(rule, found))
}

/** The index of the first rule that gives `result`, or -1. Later rules are not tested, and so cannot fail. */
export function findRule(result: boolean, rules: readonly PlacedRule[], state: State): E.Either<Fault, number> {
  for (const [index, { rule }] of rules.entries()) {
    const given = holds(rule, state)
    if (E.isLeft(given)) return given
    if (given.right === result) return E.right(index)
  }
  return E.right(-1)
}

/** A rule, and its place among its node's settings. */
export interface PlacedRule {
  readonly rule: Json
  readonly at: DocumentPath
}

/** The rules of a `condition` node: its `rules` if it has any, else its own settings. */
export function listRules(settings: Json): PlacedRule[] {
  const rules = getMember(settings, 'rules')
  if (!isContainer(rules) || Object.keys(rules).length === 0) return [{ rule: settings, at: [] }]
  return Object.entries<Json>(rules).flatMap(([key, rule], index) =>
    isContainer(rule) ? [{ rule, at: ['rules', isList(rules) ? index : key] }] : [],
  )
}

export function conditionHolds(settings: Json, state: State): E.Either<Fault, boolean> {
  const rules = listRules(settings)
  const any = getMember(settings, 'logic') === 'any'
  return E.map((index: number) => rules.length > 0 && index >= 0 === any)(findRule(any, rules, state))
}
