// What a filter is. Its one definition serves the compiler, `check`, the editor and the manual.
import { type Operator, OPERATOR_NAMES } from '../condition/operators.js'
import { isList, type Json, type JsonList, type MaybeJson } from '../value/json.js'
import { type Segment, segment } from '../value/path.js'
import type { Result } from './failure.js'

/** The types of fields, which are those of filters too. */
export type ValueType = 'string' | 'number' | 'integer' | 'boolean' | 'object' | 'list' | 'any'

/** What a filter's function is given for each kind of parameter. */
interface Decoded {
  value: Json
  text: string
  path: readonly Segment[]
  number: number
  integer: number
  count: number
  digits: number
  list: JsonList
  operator: Operator
  /** Resolves the template for one item. */
  template: (item: Json, index: number) => Result<Json>
}

export type ParameterKind = keyof Decoded

/** With `?` the argument may be left out. */
export type Parameter = ParameterKind | `${ParameterKind}?`

export interface ParameterType {
  /** What fits, in the words of a message. */
  readonly wants: string
  /** The argument cannot be an expression. */
  readonly constant?: boolean
  /** The argument as the filter's function takes it, or undefined if it is of the wrong kind. */
  readonly decode: (argument: Json) => unknown
}

const text = (argument: Json): string | undefined => (typeof argument === 'string' ? argument : undefined)

const integers = (wants: string, least: number, most: number): ParameterType => ({
  wants,
  decode: (n) => (typeof n === 'number' && Number.isInteger(n) && n >= least && n <= most ? n : undefined),
})

const PARAMETERS: Readonly<Record<ParameterKind, ParameterType>> = {
  value: { wants: 'any value', decode: (argument) => argument },
  text: { wants: 'a text', decode: text },
  path: { wants: 'a text', decode: (argument) => text(argument)?.split('.').map(segment) },
  number: { wants: 'a number', decode: (n) => (typeof n === 'number' ? n : undefined) },
  integer: integers('a whole number', -Infinity, Infinity),
  count: integers('a whole number from 1', 1, Infinity),
  digits: integers('a whole number from 0 to 15', 0, 15),
  list: { wants: 'a list', decode: (argument) => (isList(argument) ? argument : undefined) },
  operator: {
    wants: `one of ${OPERATOR_NAMES.join(', ')}, in double quotes`,
    constant: true,
    decode: (argument) => OPERATOR_NAMES.find((name) => name === argument),
  },
  template: { wants: 'a template in double quotes', constant: true, decode: text },
}

/** A filter that names no parameters takes any value. */
export const parameterType = (parameter: Parameter = 'value'): ParameterType =>
  PARAMETERS[(parameter.endsWith('?') ? parameter.slice(0, -1) : parameter) as ParameterKind]

interface Described {
  /** For a filter that `filters/help.ts` does not describe. */
  readonly help?: string
  /** The types that it works on; on any other it gives null. Absent where any will do. */
  readonly takes?: readonly ValueType[]
  /** The type of its result, which may also be null. */
  readonly gives: ValueType
  /** What its result is taken from: the value or some of it, one item of it, an argument, or either of value and argument. */
  readonly from?: 'value' | 'item' | 'argument' | 'value or argument'
  /** Its result can be far larger than its value, so a reference that uses it is held to the limit on work. */
  readonly grows?: boolean
  /** The form that takes more arguments. */
  readonly overload?: Filter
}

export interface Filter extends Described {
  /** Absent for a filter of the user's own, which takes any arguments. */
  readonly parameters?: readonly Parameter[]
  /** It is given its arguments decoded. */
  readonly apply: (value: MaybeJson, ...args: unknown[]) => Result
  /** What a call counts towards the limit on work, known before it is made. */
  readonly work?: (value: MaybeJson, ...args: unknown[]) => number
}

export type Filters = ReadonlyMap<string, Filter>

type Arguments<P extends readonly Parameter[]> = {
  [At in keyof P]: P[At] extends `${infer Kind extends ParameterKind}?`
    ? Decoded[Kind] | undefined
    : Decoded[P[At] & ParameterKind]
}

/** The types of its function's arguments follow from its parameters. By default it `gives` any type. */
export interface Definition<P extends readonly Parameter[], Value = MaybeJson> extends Partial<Described> {
  readonly apply: (value: Value, ...args: Arguments<P>) => Result
  readonly work?: (value: MaybeJson, ...args: Arguments<P>) => number
}

export const defineFilter = <const P extends readonly Parameter[]>(parameters: P, definition: Definition<P>): Filter =>
  ({ parameters, gives: 'any', ...definition }) as Filter

/** The form of a filter that a call with this many arguments means. */
export function findFilter(filters: Filters, name: string, count: number): Filter | undefined {
  const filter = filters.get(name)
  return filter?.overload && count > (filter.parameters?.length ?? 0) ? filter.overload : filter
}

export const takesTemplate = (filter: Filter | undefined): boolean => filter?.parameters?.[0] === 'template'

/** How a filter is written, in each of its forms: `slice(integer, integer?)`. */
export const listForms = (name: string, { parameters, overload }: Filter): string[] => [
  parameters?.length ? `${name}(${parameters.join(', ')})` : name,
  ...(overload ? listForms(name, overload) : []),
]
