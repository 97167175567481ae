import * as E from './either.js'
import { callUserCode, type Fault } from './fault.js'
import { showPath } from './finding.js'
import { type Json, setOwn } from './json.js'
import { MAX_NESTING } from './measure.js'

/** A container is remembered once copying it took this many values, so shared structure is copied once. */
const WORTH_REMEMBERING = 32

// A prototype is compared by its shape, not its identity, so that objects from another realm pass.
function isPlainObject(value: object): value is Readonly<Record<string, unknown>> {
  const prototype: unknown = Object.getPrototypeOf(value)
  return prototype === null || Object.getPrototypeOf(prototype) === null
}

function describeKind(value: unknown): string {
  if (typeof value === 'number' || value === undefined) return String(value)
  return typeof value === 'object' ? 'an instance of a class' : `a ${typeof value}`
}

/**
 * A frozen copy of a value from outside. Every such value enters through here, so the caller's own objects are never
 * changed, frozen or aliased. Members that are `undefined` are left out, and -0 becomes 0, as in JSON text. What is not
 * JSON is refused with `code`, and what nests too deep or holds itself with `LIMIT_EXCEEDED`. `name` starts each message.
 */
export function copyJson(outside: unknown, name: string, code: string, limit = MAX_NESTING): E.Either<Fault, Json> {
  const path: (string | number)[] = []
  const copies = new Map<object, { readonly copy: Json; readonly depth: number }>()
  let copied = 0
  let deepest = 0
  let fault: Fault | undefined

  function refuse(code: string, reason: string): null {
    fault ??= { code, message: `${path.length === 0 ? name : `${name}, at ${showPath(path)},`} ${reason}` }
    return null
  }

  function reach(depth: number): void {
    if (depth > limit) refuse('LIMIT_EXCEEDED', `nests more than ${MAX_NESTING} levels deep, or holds itself.`)
    if (depth > deepest) deepest = depth
  }

  // A saved run may nest 2,000 levels deep. Callbacks, `for…of` and destructuring would take too much stack for that.
  function copyItems(list: readonly unknown[]): Json {
    const items: Json[] = []
    for (let index = 0; index < list.length && !fault; index++) {
      path.push(index)
      items.push(copy(list[index]))
      path.pop()
    }
    return items
  }

  function copyMembers(object: Readonly<Record<string, unknown>>): Json {
    const members: Record<string, Json> = {}
    const keys = Object.keys(object)
    for (let index = 0, key = keys[0]; key !== undefined && !fault; key = keys[++index]) {
      const inner = object[key]
      path.push(key)
      if (inner !== undefined) setOwn(members, key, copy(inner))
      path.pop()
    }
    return members
  }

  function copy(value: unknown): Json {
    copied++
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value
    if (typeof value === 'number' && Number.isFinite(value)) return value === 0 ? 0 : value
    if (typeof value !== 'object' || !(Array.isArray(value) || isPlainObject(value)))
      return refuse(code, `is ${describeKind(value)}, which is not JSON.`)
    const known = copies.get(value)
    if (known) {
      reach(path.length + known.depth)
      return known.copy
    }
    const copiedBefore = copied
    const deepestBefore = deepest
    deepest = 0
    reach(path.length + 1)
    const result = Array.isArray(value) ? copyItems(value) : copyMembers(value)
    Object.freeze(result)
    if (copied - copiedBefore >= WORTH_REMEMBERING) copies.set(value, { copy: result, depth: deepest - path.length })
    deepest = Math.max(deepest, deepestBefore)
    return result
  }

  // Reading the value runs its getters, which are the user's code.
  const result = callUserCode(code, () => copy(outside))
  return fault ? E.left(fault) : result
}
