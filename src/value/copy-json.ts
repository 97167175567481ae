import * as E from 'fp-ts/lib/Either.js'
import { abort, catchFault, type Fault } from './fault.js'
import { showPath } from './finding.js'
import { type Json, setOwn } from './json.js'
import { MAX_NESTING } from './measure.js'

/** A container is remembered once copying it took this many values, so shared structure is copied once. */
const WORTH_REMEMBERING = 32

// A prototype is compared by its shape, not its identity, so that objects from another realm pass.
function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value)
  return prototype === null || Object.getPrototypeOf(prototype) === null
}

function kindOf(value: unknown): string {
  if (typeof value === 'number' || value === undefined) return String(value)
  return typeof value === 'object' ? 'an instance of a class' : `a ${typeof value}`
}

/**
 * The one door for values from outside: gives a frozen copy, so the caller's own objects are never changed, frozen
 * or aliased. Members that are `undefined` are left out, and -0 becomes 0, as in JSON text. What is not JSON is
 * refused with `code`, and what nests too deep or holds itself with `LIMIT_EXCEEDED`. `name` starts each message.
 */
export function copyJson(
  outside: unknown,
  name: string,
  code: string,
  maxNesting = MAX_NESTING,
): E.Either<Fault, Json> {
  const place: (string | number)[] = []
  const copies = new Map<object, { readonly copy: Json; readonly depth: number }>()
  let copied = 0
  let deepest = 0

  const where = (): string => (place.length === 0 ? name : `${name}, at ${showPath(place)},`)

  function reach(depth: number): void {
    if (depth > maxNesting)
      abort('LIMIT_EXCEEDED', `${where()} nests more than ${MAX_NESTING} levels deep, or holds itself.`)
    if (depth > deepest) deepest = depth
  }

  // A saved run may nest 2,000 levels deep. Callbacks, `for…of` and destructuring would take too much stack for that.
  function copyItems(list: readonly unknown[]): Json {
    const items: Json[] = []
    for (let index = 0; index < list.length; index++) {
      place.push(index)
      items.push(copy(list[index]))
      place.pop()
    }
    return items
  }

  function copyMembers(object: Readonly<Record<string, unknown>>): Json {
    const members: Record<string, Json> = {}
    const keys = Object.keys(object)
    for (let index = 0, key = keys[0]; key !== undefined; key = keys[++index]) {
      const inner = object[key]
      place.push(key)
      if (inner !== undefined) setOwn(members, key, copy(inner))
      place.pop()
    }
    return members
  }

  function copy(value: unknown): Json {
    copied++
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value
    if (typeof value === 'number' && Number.isFinite(value)) return value === 0 ? 0 : value
    if (typeof value !== 'object' || !(Array.isArray(value) || isPlain(value)))
      return abort(code, `${where()} is ${kindOf(value)}, which is not JSON.`)
    const known = copies.get(value)
    if (known) {
      reach(place.length + known.depth)
      return known.copy
    }
    const copiedBefore = copied
    const deepestBefore = deepest
    deepest = 0
    reach(place.length + 1)
    const result = Array.isArray(value) ? copyItems(value) : copyMembers(value as Record<string, unknown>)
    Object.freeze(result)
    if (copied - copiedBefore >= WORTH_REMEMBERING) copies.set(value, { copy: result, depth: deepest - place.length })
    deepest = Math.max(deepest, deepestBefore)
    return result
  }

  return catchFault(code, () => E.right(copy(outside)))
}
