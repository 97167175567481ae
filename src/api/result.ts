// For users who do not use fp-ts. An `Either` is plain data: `{_tag: 'Left', left}` or `{_tag: 'Right', right}`.
import * as E from 'fp-ts/lib/Either.js'
import type { Fault } from '../value/fault.js'
import { type Finding, isError, showPath } from '../value/finding.js'

export { type Either, isLeft, isRight } from 'fp-ts/lib/Either.js'

function line({ code, message, node, path = [] }: Fault & Pick<Finding, 'path'>): string {
  const place = path.length > 0 ? showPath(path) : node
  return `${code}${place === undefined ? '' : ` at ${place}`}: ${message}`
}

/** The value of a `Right`. For a `Left` it throws an `Error` whose `code` is the first code and whose `cause` is the `Left`'s value. */
export function orThrow<A>(result: E.Either<Fault | readonly Finding[], A>): A {
  if (E.isRight(result)) return result.right
  const faults = 'code' in result.left ? [result.left] : result.left.filter(isError)
  throw Object.assign(new Error(faults.map(line).join('\n'), { cause: result.left }), { code: faults[0]?.code })
}
