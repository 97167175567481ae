import * as E from './either.js'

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

/** As fp-ts's `flatMap`, which copies its arguments at each call and so is too slow for the hot path. */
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

/** The message of whatever was thrown, even of a value that cannot be printed. */
export function messageOf(thrown: unknown): string {
  try {
    const message = String((thrown as Error | undefined)?.message ?? thrown)
    return message === '[object Object]' ? JSON.stringify(thrown) : message
  } catch {
    return 'an exception that cannot be printed'
  }
}
