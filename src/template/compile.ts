// Compiles syntax trees that have no problems. What comes out gives a `Left` for a fault.
import * as E from '../value/either.js'
import { fail, type Fault } from '../value/fault.js'
import { type Json, type JsonObject, type MaybeJson, setOwn } from '../value/json.js'
import { bindExpression, bindResolved, bindText, type CompileOptions } from './bind.js'
import { evaluate, type Read } from './evaluate.js'
import { FAULT, isFailure, mapUntilFailure } from './failure.js'
import type { Part, Reference } from './syntax.js'
import type { Tree } from './tree.js'

export type { CompileOptions }

/** `locals` holds the names that are in scope beside the state's fields. */
export type Compiled<A> = (state: JsonObject, locals?: JsonObject) => E.Either<Fault, A>

export const NO_LOCALS: JsonObject = Object.freeze({})

export const tooLarge = ({ message }: RangeError): E.Either<Fault, never> =>
  fail('LIMIT_EXCEEDED', `A value is too large: ${message}`)

/** Gives each call its own allowance of work. Only the engine's refusal to make a longer text is caught. */
const toCompiled =
  <A>(read: Read<A>): Compiled<A> =>
  (state, locals = NO_LOCALS) => {
    try {
      const result = read({ state, locals, item: null, index: 0, meter: { spent: 0 } })
      return isFailure(result) ? E.left(result[FAULT]) : E.right(result)
    } catch (thrown) {
      if (thrown instanceof RangeError && /string length/i.test(thrown.message)) return tooLarge(thrown)
      throw thrown
    }
  }

function bindTree(tree: Tree, options: CompileOptions): Read<Json> {
  switch (tree.kind) {
    case 'constant':
      return () => tree.value
    case 'text':
      return bindResolved(tree.parts, options)
    case 'list': {
      const items = tree.items.map((item) => bindTree(item, options))
      return (scope) => mapUntilFailure(items, (read) => read(scope))
    }
    case 'object': {
      const members = tree.members.map(([key, member]) => [key, bindTree(member, options)] as const)
      return (scope) => {
        const object: Record<string, Json> = {}
        for (const [key, read] of members) {
          const value = read(scope)
          if (isFailure(value)) return value
          setOwn(object, key, value)
        }
        return object
      }
    }
  }
}

/** The value of a reference, after its filters. */
export function compileReference(reference: Reference, options: CompileOptions): Compiled<MaybeJson> {
  const expression = bindExpression(reference, options)
  return toCompiled((scope) => evaluate(expression, scope))
}

/** Rendering: the text with each reference replaced, in one pass. */
export const compileText = (parts: readonly Part[], options: CompileOptions): Compiled<string> =>
  toCompiled(bindText(parts, options))

/** Resolving: each string is rendered, but one that is a sole reference keeps its value's type. */
export const compileTree = (tree: Tree, options: CompileOptions): Compiled<Json> => toCompiled(bindTree(tree, options))
