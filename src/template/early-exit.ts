// How a compiled template gives up. An `Either` from each closure would cost more than the closure's work, so a fault
// is thrown, and `toLeft` turns it into a `Left` before it leaves this folder.
import * as E from 'fp-ts/lib/Either.js'
import { fail, type Fault } from '../value/fault.js'

const faults = new WeakMap<Error, Fault>()

export function exitWith(code: string, message: string): never {
  const signal = new Error(message)
  faults.set(signal, { code, message })
  throw signal
}

export const tooLarge = ({ message }: RangeError): E.Either<Fault, never> =>
  fail('LIMIT_EXCEEDED', `A value is too large: ${message}`)

/** The fault behind an early exit, or behind the engine's refusal to make a longer text. All else is thrown on. */
export function toLeft(thrown: unknown): E.Either<Fault, never> {
  const fault = thrown instanceof Error && faults.get(thrown)
  if (fault) return E.left(fault)
  if (thrown instanceof RangeError && /string length/i.test(thrown.message)) return tooLarge(thrown)
  throw thrown
}
