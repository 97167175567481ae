// Checks a JSON Schema (2020-12) once, and gives a function that validates values against it.
import * as E from 'fp-ts/lib/Either.js'
import { messageOf } from '../value/fault.js'
import { isObject, type Json, type JsonObject, quote } from '../value/json.js'
import { WELL_FORMED } from './meta-schema.js'
import { compilePattern, type Pattern } from './pattern.js'
import { asList, entriesOf, type ResolvedSchema, resolveReferences } from './references.js'
import { validate } from './validate.js'

/** Why a value does not fit, or `undefined` if it does. */
export type SchemaValidator = (value: Json) => string | undefined

export interface CompiledSchema {
  readonly validate: SchemaValidator
  /** What is usable but probably a mistake. Each is a whole sentence. */
  readonly warnings: readonly string[]
}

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

/** Whether some subschemas apply one another to the same value in a circle: they are left when all others are peeled off. */
function hasEndlessCycle({ parts, targetsOf }: ResolvedSchema): boolean {
  const inPlace = (part: JsonObject): JsonObject[] =>
    [
      ...targetsOf(part),
      ...['not', 'if', 'then', 'else'].map((keyword) => part[keyword]),
      ...['allOf', 'anyOf', 'oneOf'].flatMap((keyword) => asList(part[keyword])),
      ...entriesOf(part['dependentSchemas']).map(([, one]) => one),
    ].filter(isObject)
  const users = new Map(parts.map((part) => [part, 0]))
  const count = (part: JsonObject, change: number): number | undefined =>
    users.set(part, (users.get(part) ?? 0) + change).get(part)
  for (const part of parts.flatMap(inPlace)) count(part, 1)
  const peeled = parts.filter((part) => users.get(part) === 0)
  for (const part of peeled) for (const used of inPlace(part)) if (count(used, -1) === 0) peeled.push(used)
  return peeled.length < users.size
}

function findWarnings(resolved: ResolvedSchema): string[] {
  const sources = resolved.parts.flatMap(({ pattern, patternProperties }) => [
    ...(typeof pattern === 'string' ? [pattern] : []),
    ...entriesOf(patternProperties).map(([source]) => source),
  ])
  const isSlow = (source: string): boolean =>
    E.getOrElse(() => false)(E.tryCatch(() => !compilePattern(source).isLinear, messageOf))
  return [
    ...(hasEndlessCycle(resolved)
      ? [
          'A $ref leads back to itself, so no value can be checked. Refer back only from inside "properties" or "items".',
        ]
      : []),
    ...resolved.unresolved.map((name) => `$dynamicRef ${quote(name)} has no single target, and is ignored. Use $ref.`),
    ...[...new Set(sources)]
      .filter(isSlow)
      .map(
        (source) =>
          `The pattern ${quote(source)} may take very long on some texts. Write it without backreferences, inline flags and vast counts.`,
      ),
  ]
}

function refine(refinement: ReturnType<FindRefinement>, value: Json): string | undefined {
  const reason = E.toUnion(E.tryCatch(() => refinement?.({ value }) ?? '', messageOf))
  return reason === '' ? undefined : messageOf(reason)
}

// Made on first use, to keep it out of the time that an import takes.
let findMalformed: SchemaValidator | undefined

/** A `Left` says why the schema cannot be used. */
export function compileJsonSchema(source: Json, findRefinement?: FindRefinement): E.Either<string, CompiledSchema> {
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
  return E.right({
    validate: refinement ? (value) => validator(value) ?? refine(refinement, value) : validator,
    warnings: findWarnings(resolved.right),
  })
}
