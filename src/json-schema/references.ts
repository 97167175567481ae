// Where the references of a schema lead.
import { dereference, type Schema } from '@cfworker/json-schema'
import { isList, isObject, type Json, type JsonObject, type MaybeJson } from '../value/json.js'

export interface ResolvedSchema {
  readonly root: Json
  /** Every subschema that is an object, the root included. */
  readonly parts: readonly JsonObject[]
  /** What a part's `$ref`, `$dynamicRef` and `$recursiveRef` lead to. `undefined` is a `$ref` that leads nowhere. */
  readonly targetsOf: (part: JsonObject) => readonly MaybeJson[]
  /** The `$dynamicRef`s that have no target, or one that depends on the way by which they are reached. */
  readonly unresolved: readonly string[]
}

/** A keyword's value as a list, or an empty one if it is something else. */
export const asList = (value: MaybeJson): readonly Json[] => (isList(value) ? value : [])

export const entriesOf = (value: MaybeJson): [string, Json][] => (isObject(value) ? Object.entries(value) : [])

/** Throws if an `$id` or a reference is no URI, or two parts have one `$id`. */
export function resolveReferences(source: Json): ResolvedSchema {
  // `dereference` writes each part's absolute URIs into it, so it gets a copy.
  const root = JSON.parse(JSON.stringify(source)) as Json
  const byUri = dereference(root as Schema) as Record<string, Json>
  const parts = [...new Set(Object.values(byUri))].filter(isObject)
  const uriOf = (part: JsonObject, key = '__absolute_uri__'): string => part[key] as string
  const resourceOf = (part: Json): string | undefined => (isObject(part) ? uriOf(part).split('#')[0] : undefined)

  const anchors = new Map<Json, JsonObject[]>()
  for (const part of parts) {
    const name = part['$dynamicAnchor']
    if (typeof name !== 'string') continue
    anchors.set(name, [...(anchors.get(name) ?? []), part])
    byUri[`${resourceOf(part)}#${name}`] ??= part
  }

  /** The outermost anchor of its name wins. That is known at load if there is only one, or the root has one. */
  function resolveDynamic(part: JsonObject, reference: string): MaybeJson {
    const target = URL.canParse(reference, uriOf(part))
      ? byUri[new URL(reference, uriOf(part)).href.replace(/#$/, '')]
      : undefined
    const name = reference.split('#')[1] ?? ''
    const rivals = anchors.get(name) ?? []
    if (!isObject(target) || target['$dynamicAnchor'] !== name || rivals.length === 1) return target
    return rivals.find((anchor) => resourceOf(anchor) === resourceOf(root))
  }

  const targets = new Map<JsonObject, MaybeJson[]>()
  const unresolved: string[] = []
  for (const part of parts) {
    const { $ref, $dynamicRef, $recursiveRef } = part
    const found: MaybeJson[] = typeof $ref === 'string' ? [byUri[uriOf(part, '__absolute_ref__')]] : []
    if ($recursiveRef === '#')
      found.push(isObject(root) && root['$recursiveAnchor'] ? root : byUri[uriOf(part, '__absolute_recursive_ref__')])
    if (typeof $dynamicRef === 'string') {
      const target = resolveDynamic(part, $dynamicRef)
      if (target === undefined) unresolved.push($dynamicRef)
      else found.push(target)
    }
    if (found.length > 0) targets.set(part, found)
  }
  return { root, parts, targetsOf: (part) => targets.get(part) ?? [], unresolved }
}
