// How PHP prints a value.
import * as E from 'fp-ts/lib/Either.js'
import { fail, type Fault } from '../../value/fault.js'
import { describe, type Json, type MaybeJson } from '../../value/json.js'
import { type Container, isContainer, listEntries } from './values.js'

const PRECISION = 14

/** A larger whole number is a float to PHP. */
const isInteger = (value: number): boolean => Number.isInteger(value) && Math.abs(value) < 2 ** 63

/** JavaScript's exponent form as PHP writes it, with at least one decimal. */
const withPoint = (exponential: string): string => exponential.replace(/^(-?\d)e/, '$1.0e')

/** Rounds to 14 significant digits. `toExponential` takes an exact tie away from zero, where PHP takes it to even. */
function rounded(value: number): string {
  const [, kept, exponent] = /^(-?\d\.\d{12}[02468])50*(e.*)$/.exec(value.toExponential(100)) ?? []
  return (kept === undefined ? value.toExponential(PRECISION - 1) : kept + exponent).replace(/\.?0*e/, 'e')
}

/** The plain text of a float, even of one that is whole. */
export function floatText(value: number): string {
  if (value === 0) return Object.is(value, -0) ? '-0' : '0'
  if (!Number.isFinite(value)) return value < 0 ? '-INF' : 'INF'
  const near = rounded(value)
  const size = Math.abs(Number(near))
  return size < 1e-4 || size >= 10 ** PRECISION ? withPoint(near).toUpperCase() : String(Number(near))
}

/** PHP's cast to text. */
export function plainText(value: Exclude<MaybeJson, Container>): string {
  if (typeof value === 'number') return isInteger(value) ? BigInt(value).toString() : floatText(value)
  return value === true ? '1' : value || ''
}

/** The cast fails on a container. `what` names the value for that message. */
export const castToText = (value: MaybeJson, what: string): E.Either<Fault, string> =>
  isContainer(value)
    ? fail('TYPE_MISMATCH', `${what} must be text, a number, true, false or null; found ${describe(value)}.`)
    : E.right(plainText(value))

const escapeUnit = (unit: string): string =>
  unit === '/' ? '\\/' : `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`

function numberJson(value: number): string {
  if (isInteger(value)) return plainText(value)
  return Math.abs(value) < 1e-4 || Number.isInteger(value) ? withPoint(value.toExponential()) : String(value)
}

function encode(value: Json): string {
  if (typeof value === 'number') return numberJson(value)
  if (!isContainer(value)) return JSON.stringify(value)
  const entries = listEntries(value)
  return entries.every(([key], index) => key === String(index))
    ? `[${entries.map(([, member]) => encode(member)).join(',')}]`
    : `{${entries.map(([key, member]) => `${JSON.stringify(key)}:${encode(member)}`).join(',')}}`
}

export const jsonText = (value: Container): string => encode(value).replace(/[\u2028\u2029]/g, escapeUnit)

/** Plain text, or a container's JSON text. */
export const anyText = (value: MaybeJson): string => (isContainer(value) ? jsonText(value) : plainText(value))

/** As `anyText`, but JSON text has its slashes and all that is not ASCII escaped. */
export const toolText = (value: MaybeJson): string =>
  isContainer(value) ? encode(value).replace(/[/\u0080-\uffff]/g, escapeUnit) : plainText(value)

/** What a placeholder puts in. */
export const print = (value: MaybeJson): string =>
  typeof value === 'string' ? value : typeof value === 'boolean' ? String(value) : anyText(value)
