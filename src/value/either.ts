// The few functions of fp-ts's `Either` that templates need. fp-ts's own module runs code as it loads, which no bundler
// can drop, so what `stepfold/template` uses imports this one. The values are the same.
import type { Either, Left, Right } from 'fp-ts/lib/Either.js'

export type { Either }

export const left = <L>(left: L): Either<L, never> => ({ _tag: 'Left', left })
export const right = <A>(right: A): Either<never, A> => ({ _tag: 'Right', right })
export const isLeft = <L>(either: Either<L, unknown>): either is Left<L> => either._tag === 'Left'
export const isRight = <A>(either: Either<unknown, A>): either is Right<A> => either._tag === 'Right'

export function tryCatch<L, A>(call: () => A, onThrow: (thrown: unknown) => L): Either<L, A> {
  try {
    return right(call())
  } catch (thrown) {
    return left(onThrow(thrown))
  }
}
