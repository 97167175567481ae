import * as E from 'fp-ts/lib/Either.js'

/** Why a run failed, or why a call was refused. */
export interface Fault {
  readonly code: string
  readonly message: string
  /** The node at fault. A node of a child workflow is named `caller/node`. */
  readonly node?: string
  /** The `code` of the `fail` answer that caused it, such as a handler's own `DECLINED`. */
  readonly answerCode?: string
}

export const fail = (code: string, message: string): E.Either<Fault, never> => E.left({ code, message })

/** As fp-ts's `flatMap`, which copies its arguments at each call and so would double the time of a step. */
export const flatMap =
  <L, A, B>(next: (value: A) => E.Either<L, B>) =>
  (result: E.Either<L, A>): E.Either<L, B> =>
    E.isLeft(result) ? result : next(result.right)

/**
 * Runs a function that a user supplied, and turns what it throws into a fault. The core catches nothing else, so a bug
 * of its own is thrown to the caller and never passes for a fault of the workflow.
 */
export const callUserCode = <A>(code: string, call: () => A): E.Either<Fault, A> =>
  E.tryCatch(call, (thrown) => ({ code, message: messageOf(thrown) }))

const aborted = new WeakMap<object, Fault>()

/**
 * Leaves a deep walk or a compiled closure, where an `Either` at each level would cost more than the work.
 * Every caller is beneath an `attempt`, so the exception never reaches a user.
 */
export function abort(code: string, message: string): never {
  const error = new Error(message)
  aborted.set(error, { code, message })
  throw error
}

/** The message of whatever was thrown, even of a value that cannot be printed. */
export function messageOf(thrown: unknown): string {
  try {
    return String(thrown instanceof Error ? thrown.message : thrown)
  } catch {
    return 'an exception that cannot be printed'
  }
}

/** The fault that an exception stands for. A `RangeError` is the engine's own limit on a text, a list or the stack. */
export function faultOf(thrown: unknown, code: string): Fault {
  const known = thrown instanceof Error ? aborted.get(thrown) : undefined
  if (known) return known
  if (thrown instanceof RangeError)
    return { code: 'LIMIT_EXCEEDED', message: `A value is too large: ${thrown.message}` }
  return { code, message: messageOf(thrown) }
}

/** Runs code that may throw. An exception that names no fault of its own gets `code`. */
export function catchFault<A>(code: string, work: () => E.Either<Fault, A>): E.Either<Fault, A> {
  try {
    return work()
  } catch (thrown) {
    return E.left(faultOf(thrown, code))
  }
}
