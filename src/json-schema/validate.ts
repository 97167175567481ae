// Applies a schema and its subschemas to a value. The target of a reference is applied to each part of the value at
// most once, so the time is proportional to the size of the value, however the schema recurses. The libraries that
// need no code generation take exponential time on a recursive `oneOf`, which is why this is written here.
import { getOwn, isList, isObject, type Json, type JsonList, type JsonObject, type MaybeJson } from '../value/json.js'
import { checkAssertions, checkCount } from './assertions.js'
import { explain, type Mismatch, mismatch, pickClosest, show } from './mismatch.js'
import type { Pattern } from './pattern.js'
import { asList, entriesOf, type ResolvedSchema } from './references.js'

/** The members or items of a value that some keyword has judged, for `unevaluatedProperties` and `unevaluatedItems`. */
type Evaluated = Set<string | number>

/** A mismatch, or else what was evaluated. */
type Verdict = Mismatch | Evaluated

const isMismatch = (verdict: Verdict | undefined): verdict is Mismatch => verdict !== undefined && 'path' in verdict

function findFirst<A>(items: Iterable<A>, check: (item: A) => Mismatch | undefined): Mismatch | undefined {
  for (const item of items) {
    const found = check(item)
    if (found) return found
  }
  return undefined
}

/** Why the value does not fit, or `undefined` if it does. */
export function validate(
  { root, targetsOf }: ResolvedSchema,
  toPattern: (source: string) => Pattern,
  whole: Json,
): string | undefined {
  /** By target and value. `undefined` marks one that is being worked out. */
  const verdicts = new Map<Json, Map<Json, Verdict | undefined>>()
  let unusable: string | undefined

  function follow(target: MaybeJson, value: Json): Verdict {
    if (target !== undefined) {
      const known = verdicts.get(target) ?? new Map<Json, Verdict | undefined>()
      verdicts.set(target, known)
      if (!known.has(value)) known.set(value, undefined).set(value, apply(target, value))
      const verdict = known.get(value)
      if (verdict) return verdict
    }
    unusable ??= target === undefined ? 'a $ref leads nowhere' : 'the schema refers to itself without end'
    return mismatch(value, 'no value')
  }

  function apply(schema: MaybeJson, value: Json): Verdict {
    const evaluated: Evaluated = new Set()
    if (!isObject(schema)) return schema === false ? mismatch(value, 'no value') : evaluated
    const own = checkAssertions(schema, value, toPattern)
    if (own?.isOtherKind) return own
    // A member that tells alternatives apart says more than one that is lacking, so the members come first.
    return (
      (isObject(value) ? applyToMembers(schema, value, evaluated) : undefined) ??
      (isList(value) ? applyToItems(schema, value, evaluated) : undefined) ??
      own ??
      applyInPlace(schema, value, evaluated) ??
      applyToRest(schema, value, evaluated) ??
      evaluated
    )
  }

  function applyAt(key: string | number, schema: MaybeJson, part: Json, evaluated: Evaluated): Mismatch | undefined {
    if (schema === undefined) return undefined
    const verdict = apply(schema, part)
    if (isMismatch(verdict)) return { ...verdict, path: [String(key), ...verdict.path] }
    evaluated.add(key)
    return undefined
  }

  function applyToMembers(schema: JsonObject, value: JsonObject, evaluated: Evaluated): Mismatch | undefined {
    const { properties, patternProperties, additionalProperties, propertyNames } = schema
    const patterns = entriesOf(patternProperties)
    return findFirst(Object.entries(value), ([key, member]) => {
      const named = isObject(properties) ? getOwn(properties, key) : undefined
      const own = patterns.filter(([source]) => toPattern(source).test(key)).map(([, one]) => one)
      if (named !== undefined) own.push(named)
      if (own.length === 0 && additionalProperties === false) return mismatch(value, `no member ${show(key)}`)
      return (
        applyAt(key, propertyNames, key, new Set()) ??
        findFirst(own.length > 0 ? own : [additionalProperties], (one) => applyAt(key, one, member, evaluated))
      )
    })
  }

  function applyToItems(schema: JsonObject, value: JsonList, evaluated: Evaluated): Mismatch | undefined {
    const { prefixItems, items, additionalItems, contains } = schema
    // A list of `items` is the tuple of draft 7, which a tool's schema may have.
    const [tuple, rest] = isList(items) ? [items, additionalItems] : [asList(prefixItems), items]
    const found = findFirst(value.entries(), ([index, item]) => applyAt(index, tuple[index] ?? rest, item, evaluated))
    if (found || contains === undefined) return found
    const count = value.filter((item, index) => !applyAt(index, contains, item, evaluated)).length
    const expected = checkCount({ minContains: 1, ...schema }, 'Contains', 'item', () => count)
    return expected === undefined ? undefined : mismatch(value, `${expected} like ${show(contains)}`)
  }

  /** The keywords that apply a subschema to the same value. */
  function applyInPlace(schema: JsonObject, value: Json, evaluated: Evaluated): Mismatch | undefined {
    const { allOf, anyOf, oneOf, not, if: condition, then, else: otherwise, dependentSchemas, dependencies } = schema
    function keep(verdict: Verdict): Mismatch | undefined {
      if (isMismatch(verdict)) return verdict
      for (const key of verdict) evaluated.add(key)
      return undefined
    }
    const demand = (one: MaybeJson): Mismatch | undefined => keep(apply(one, value))
    function choose(alternatives: MaybeJson, most: number): Mismatch | undefined {
      if (!isList(alternatives)) return undefined
      const mismatches = alternatives.flatMap((one) => demand(one) ?? [])
      const fitting = alternatives.length - mismatches.length
      if (fitting === 0) return pickClosest(mismatches) ?? mismatch(value, 'no value')
      return fitting > most
        ? mismatch(value, `a value that fits one alternative of "oneOf", not ${fitting}`)
        : undefined
    }
    const dependent = [...entriesOf(dependentSchemas), ...entriesOf(dependencies)].flatMap(([key, one]) =>
      isObject(value) && Object.hasOwn(value, key) ? [one] : [],
    )
    return (
      findFirst(targetsOf(schema), (target) => keep(follow(target, value))) ??
      findFirst([...asList(allOf), ...dependent], demand) ??
      choose(anyOf, Infinity) ??
      choose(oneOf, 1) ??
      (condition === undefined ? undefined : demand(demand(condition) ? otherwise : then)) ??
      (not === undefined || isMismatch(apply(not, value)) ? undefined : mismatch(value, `a value unlike ${show(not)}`))
    )
  }

  function applyToRest(schema: JsonObject, value: Json, evaluated: Evaluated): Mismatch | undefined {
    const rest = schema[isList(value) ? 'unevaluatedItems' : 'unevaluatedProperties']
    if (rest === undefined) return undefined
    return findFirst<[string | number, Json]>(isList(value) ? value.entries() : entriesOf(value), ([key, part]) =>
      evaluated.has(key) ? undefined : applyAt(key, rest, part, evaluated),
    )
  }

  const verdict = apply(root, whole)
  if (unusable !== undefined) return `it could not be checked: ${unusable}.`
  return isMismatch(verdict) ? explain(verdict) : undefined
}
