// Compiles syntax trees that have no problems. What comes out gives a `Left` for a fault.
import * as E from 'fp-ts/lib/Either.js'
import type { Fault } from '../value/fault.js'
import { type Json, type JsonObject, type MaybeJson, setOwn } from '../value/json.js'
import { type Closure, compileExpression, type CompileOptions, compileParts } from './closures.js'
import { toLeft } from './early-exit.js'
import type { Part, Reference } from './syntax.js'
import type { Tree } from './tree.js'

export type { CompileOptions } from './closures.js'

/** `locals` holds the names that are in scope beside the state's fields. */
export type Compiled<A> = (state: JsonObject, locals?: JsonObject) => E.Either<Fault, A>

export const NO_LOCALS: JsonObject = Object.freeze({})

/** Gives each call of a closure its own allowance of work, and turns an early exit into a `Left`. */
export const guard =
  <A>(closure: Closure<A>): Compiled<A> =>
  (state, locals = NO_LOCALS) => {
    try {
      return E.right(closure(state, { locals, item: null, index: 0, meter: { spent: 0 } }))
    } catch (thrown) {
      return toLeft(thrown)
    }
  }

function compileSole(reference: Reference, options: CompileOptions): Closure<Json> {
  const read = compileExpression(reference, options)
  const shorten = options.shorten?.(reference, options.language.print)
  return (state, scope) => {
    const value = read(state, scope) ?? null
    return shorten && typeof value === 'string' ? shorten(value) : value
  }
}

function compileBranch(tree: Tree, options: CompileOptions): Closure<Json> {
  switch (tree.kind) {
    case 'constant':
      return () => tree.value
    case 'text': {
      const sole = options.language.soleReference(tree.parts)
      return sole ? compileSole(sole, options) : compileParts(tree.parts, options)
    }
    case 'list': {
      const items = tree.items.map((item) => compileBranch(item, options))
      return (state, scope) => items.map((item) => item(state, scope))
    }
    case 'object': {
      const members = tree.members.map(([key, member]) => [key, compileBranch(member, options)] as const)
      return (state, scope) => {
        const object: Record<string, Json> = {}
        for (const [key, member] of members) setOwn(object, key, member(state, scope))
        return object
      }
    }
  }
}

/** The value of a reference, after its filters. */
export const compileReference = (reference: Reference, options: CompileOptions): Compiled<MaybeJson> =>
  guard(compileExpression(reference, options))

/** Rendering: the text with each reference replaced, in one pass. */
export const compileText = (parts: readonly Part[], options: CompileOptions): Compiled<string> =>
  guard(compileParts(parts, options))

/** Resolving: each string is rendered, but one that is a sole reference keeps its value's type. */
export const compileTree = (tree: Tree, options: CompileOptions): Compiled<Json> => guard(compileBranch(tree, options))
