// Exact conversions between doubles and the solver's rational numbers.

/** The denominator is positive. */
export type Rational = readonly [numerator: bigint, denominator: bigint]

/** An infinity stands for 2^1024, the power of two that follows the largest double. */
export function toRational(double: number): Rational {
  if (!Number.isFinite(double)) return [BigInt(Math.sign(double)) * 2n ** 1024n, 1n]
  let [scaled, denominator] = [double, 1n]
  for (; !Number.isInteger(scaled); scaled *= 2) denominator *= 2n
  return [BigInt(scaled), denominator]
}

/** The nearest double, or its neighbour among the very smallest. */
export function toDouble([numerator, denominator]: Rational): number {
  const size = numerator < 0n ? -numerator : numerator
  const shift = Math.max(0, 66 + denominator.toString(2).length - size.toString(2).length)
  const scaled = size << BigInt(shift)
  // The last bit records a remainder, so that what is just over a half does not round as a tie.
  const quotient = (scaled / denominator) * 2n + (scaled % denominator === 0n ? 0n : 1n)
  const half = Math.floor(shift / 2)
  const double = shift === 0 ? Number(size / denominator) : Number(quotient) * 2 ** -half * 2 ** (half - shift - 1)
  return numerator < 0n ? -double : double
}

/** Negative, zero or positive, as `a` is less than, equal to or greater than `b`. */
export const compareRationals = (a: Rational, b: Rational): number => Math.sign(Number(a[0] * b[1] - b[0] * a[1]))

const bitsOf = (double: number): bigint => new BigInt64Array(Float64Array.of(double).buffer)[0] ?? 0n

/** The least double above a finite one. */
export function nextUp(double: number): number {
  if (double === 0) return Number.MIN_VALUE
  return new Float64Array(BigInt64Array.of(bitsOf(double) + (double > 0 ? 1n : -1n)).buffer)[0] ?? double
}

export const nextDown = (double: number): number => -nextUp(-double)

/** Whether a tie between this double and its neighbour rounds to it. */
export const winsTies = (double: number): boolean => bitsOf(double) % 2n === 0n
