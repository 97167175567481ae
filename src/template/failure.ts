// How the parts of a template fail. An `Either` around each value would cost more than most filters do, so a value is
// returned bare, and a fault under a key that no JSON has. `compile.ts` turns the two into a `Right` and a `Left`.
import type { Fault } from '../value/fault.js'
import type { MaybeJson } from '../value/json.js'

export const FAULT = Symbol()

export interface Failure {
  readonly [FAULT]: Fault
}

export type Result<A = MaybeJson> = A | Failure

export const toFailure = (fault: Fault): Failure => ({ [FAULT]: fault })

export const overLimit = (message: string): Failure => toFailure({ code: 'LIMIT_EXCEEDED', message })

export const isFailure = (result: unknown): result is Failure =>
  typeof result === 'object' && result !== null && FAULT in result

/** As `map`, but it stops at the first failure and gives that. */
export function mapUntilFailure<A, B>(items: readonly A[], map: (item: A, index: number) => Result<B>): Result<B[]> {
  const results: B[] = []
  for (const item of items) {
    const result = map(item, results.length)
    if (isFailure(result)) return result
    results.push(result)
  }
  return results
}
