// Checks a JSON Schema (2020-12) once, and gives a function that validates values against it.
import * as E from 'fp-ts/lib/Either.js'
import { messageOf } from '../value/fault.js'
import { isObject, type Json } from '../value/json.js'
import { WELL_FORMED } from './meta-schema.js'
import { compilePattern, type Pattern } from './pattern.js'
import { type ResolvedSchema, resolveReferences } from './references.js'
import { validate } from './validate.js'

/** Why a value does not fit, or `undefined` if it does. */
export type SchemaValidator = (value: Json) => string | undefined

/** Finds the user's function that a schema's `x-refinement` names. It gives `''` for a value that fits, or else why not. */
export type FindRefinement = (name: string) => ((given: { readonly value: Json }) => unknown) | undefined

function toValidator(resolved: ResolvedSchema): SchemaValidator {
  const patterns = new Map<string, Pattern>()
  function toPattern(source: string): Pattern {
    const pattern = patterns.get(source) ?? compilePattern(source)
    patterns.set(source, pattern)
    return pattern
  }
  return (value) => {
    try {
      return validate(resolved, toPattern, value)
    } catch (thrown) {
      // The engine's limit on its stack, or a malformed pattern in a schema that was not checked.
      if (!(thrown instanceof RangeError || thrown instanceof SyntaxError)) throw thrown
      return `it could not be checked: ${thrown.message}`
    }
  }
}

const resolve = (source: Json): E.Either<string, ResolvedSchema> =>
  E.tryCatch(() => resolveReferences(source), messageOf)

/** For a schema from outside a document, such as a tool's, which is not checked first. */
export function createValidator(source: Json): SchemaValidator {
  const resolved = resolve(source)
  return E.isRight(resolved) ? toValidator(resolved.right) : () => `it could not be checked: ${resolved.left}`
}

function refine(refinement: ReturnType<FindRefinement>, value: Json): string | undefined {
  const reason = E.toUnion(E.tryCatch(() => refinement?.({ value }) ?? '', messageOf))
  return reason === '' ? undefined : messageOf(reason)
}

// Made on first use, to keep it out of the time that an import takes.
let findMalformed: SchemaValidator | undefined

/** A `Left` says why the schema cannot be used. */
export function compileJsonSchema(source: Json, findRefinement?: FindRefinement): E.Either<string, SchemaValidator> {
  const malformed = (findMalformed ??= createValidator(WELL_FORMED))(source)
  if (malformed !== undefined) return E.left(malformed)
  const resolved = resolve(source)
  if (E.isLeft(resolved)) return resolved
  const { parts, targetsOf } = resolved.right
  const dangling = parts.find((part) => targetsOf(part).includes(undefined))
  if (dangling) return E.left(`$ref ${JSON.stringify(dangling['$ref'])} leads nowhere inside it.`)
  const name = isObject(source) ? source['x-refinement'] : undefined
  const refinement = typeof name === 'string' ? findRefinement?.(name) : undefined
  const validator = toValidator(resolved.right)
  return E.right(refinement ? (value) => validator(value) ?? refine(refinement, value) : validator)
}
