// Values that runtimes get wrong: astral text, text that looks like a number or a reference, inherited names.
import fc from 'fast-check'
import { isList, isObject, type Json, type JsonList, type JsonObject } from '../../value/json.js'

const PLAIN = ['a', 'b', 'Z', '0', '7', ' ', '.', ',', '/', '&']
const AWKWARD = [
  '😀',
  '𝒳',
  'é',
  'e\u0301',
  'ß',
  'Σ',
  '\n',
  '\t',
  '\u00a0',
  '\u0085',
  '\ufeff',
  '"',
  '\\',
  '$&',
  '{',
  '}',
]
const LOOKALIKES = ['7', '007', '7.0', '-1.5', '1e3', 'true', 'false', 'null', '[]', '{{a}}', '{{state.b}}']
const DATES = ['2024-02-29', '2023-02-29', '2024-03-01T00:30+01:00', '2024-02-29 23:30', '2024-02-29T23:30:00.000Z']

/** Well-formed text, so that it survives UTF-8. */
export const text: fc.Arbitrary<string> = fc.oneof(
  { weight: 3, arbitrary: fc.string({ unit: fc.constantFrom(...PLAIN, ...AWKWARD), maxLength: 8 }) },
  { weight: 1, arbitrary: fc.constantFrom(...LOOKALIKES, ...DATES) },
)

/** Finite, and never -0. */
export const number: fc.Arbitrary<number> = fc.oneof(
  { weight: 4, arbitrary: fc.integer({ min: -3, max: 9 }) },
  { weight: 1, arbitrary: fc.constantFrom(0.1, 0.2, -1.5, 1e21, 1e-7, 2 ** 53, Number.MAX_VALUE, Number.MIN_VALUE) },
)

export const scalar: fc.Arbitrary<null | boolean | number | string> = fc.oneof(
  { withCrossShrink: true },
  { weight: 1, arbitrary: fc.constantFrom(null, false, true) },
  { weight: 2, arbitrary: number },
  { weight: 3, arbitrary: text },
)

/** Few, so that paths often find something. */
export const key: fc.Arbitrary<string> = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom('a', 'b') },
  { weight: 1, arbitrary: fc.constantFrom('0', '1', '-1', '01', 'é', '__proto__', 'constructor', 'length', 'state') },
)

/** A name that a top-level field may have. */
export const field: fc.Arbitrary<string> = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom('a', 'b', 'c') },
  { weight: 1, arbitrary: fc.constantFrom('é-1', 'constructor', 'toString', 'state') },
)

export const objectOf = <A>(
  keys: fc.Arbitrary<string>,
  member: fc.Arbitrary<A>,
  most = 3,
): fc.Arbitrary<Record<string, A>> =>
  fc.array(fc.tuple(keys, member), { maxLength: most }).map((members) => Object.fromEntries(members))

/** JSON whose leaves come from `leaf`. */
export function nested(leaf: fc.Arbitrary<Json>, depth: number): fc.Arbitrary<Json> {
  if (depth === 0) return leaf
  const inner = nested(leaf, depth - 1)
  return fc.oneof({ withCrossShrink: true }, leaf, leaf, fc.array(inner, { maxLength: 3 }), objectOf(key, inner))
}

export const value: fc.Arbitrary<Json> = nested(scalar, 2)
export const list: fc.Arbitrary<JsonList> = fc.array(value, { maxLength: 4 })
export const object: fc.Arbitrary<JsonObject> = objectOf(key, value)

/** A state that has most of the fields which generated references name. */
export const state: fc.Arbitrary<JsonObject> = fc
  .tuple(
    fc.record({ a: value, b: fc.oneof(text, list), c: fc.array(object, { maxLength: 3 }) }, { requiredKeys: [] }),
    objectOf(field, value, 2),
  )
  .map(([usual, others]) => ({ ...usual, ...others }))

/** Numbers and booleans become their text, and keys change their order. */
function respelt(one: Json): Json {
  if (isList(one)) return one.map(respelt)
  if (!isObject(one)) return one === null ? null : String(one)
  return Object.fromEntries(
    Object.entries(one)
      .map(([name, member]) => [name, respelt(member)] as const)
      .reverse(),
  )
}

const variant = fc.nat(3)

/** Three values that are often equal, or equal but for types and key order. */
export const alike: fc.Arbitrary<readonly Json[]> = fc
  .tuple(fc.oneof(number, value), value, fc.tuple(variant, variant, variant))
  .map(([a, b, variants]) => variants.map((which) => [a, structuredClone(a), respelt(a), b][which] ?? null))
