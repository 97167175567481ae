// Choices with odds. They shrink towards the first.
import fc from 'fast-check'

export const weighted = <A>(...choices: readonly (readonly [number, fc.Arbitrary<A>])[]): fc.Arbitrary<A> =>
  fc.oneof({ withCrossShrink: true }, ...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })))

/** `usual`, but once in `odds` times one of `others`. */
export const seldom = <A>(odds: number, usual: A, ...others: A[]): fc.Arbitrary<A> =>
  weighted([odds - 1, fc.constant(usual)], [1, fc.constantFrom(...others)])
