// What is usable in a JSON Schema, but probably a mistake.
import * as E from 'fp-ts/lib/Either.js'
import { messageOf } from '../value/fault.js'
import { isObject, type Json, type JsonObject, quote } from '../value/json.js'
import { compileJsonSchema } from './compile.js'
import { compilePattern } from './pattern.js'
import { asList, entriesOf, type ResolvedSchema, resolveReferences } from './references.js'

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

/** A count on a group that has a range in it, as in `(\w{1,50} ?){1,100}`, can keep all its states busy at once. */
const NESTED_COUNTS = /\{\d+,\d+\}.*\)\{\d/s
const MOST_BUSY_STATES = 2000

function isSlow(source: string): boolean {
  const states = E.getOrElse(() => 0)(E.tryCatch(() => compilePattern(source).states, messageOf))
  return states === Infinity || (states > MOST_BUSY_STATES && NESTED_COUNTS.test(source))
}

/** Each is a whole sentence. A schema that cannot be used has none. */
export function findSchemaWarnings(source: Json): string[] {
  if (E.isLeft(compileJsonSchema(source))) return []
  const resolved = resolveReferences(source)
  const sources = resolved.parts.flatMap(({ pattern, patternProperties }) => [
    ...(typeof pattern === 'string' ? [pattern] : []),
    ...entriesOf(patternProperties).map(([source]) => source),
  ])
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
          `The pattern ${quote(source)} may take very long on some texts. Write it without backreferences, inline flags, and vast or nested counts.`,
      ),
  ]
}
