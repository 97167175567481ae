// Shrinking a case as JSON. A generator can only shrink to what it might have made; this also takes away the fields,
// settings and answers that every generated workflow has.
import { isList, isObject, type Json, type JsonObject, pickKeys } from '../value/json.js'

const OPTIONAL = new Set(['workflows', 'answers', 'budgets', 'current'])

/** Where an edge to a node leads once the node is gone. */
function redirect(edges: Json, id: Json | undefined, onward: Json): Json {
  if (isObject(edges))
    return Object.fromEntries(Object.entries(edges).map(([label, to]) => [label, redirect(to, id, onward)]))
  const targets = [edges].flat()
  return targets.includes(id ?? null)
    ? [...new Set(targets.flatMap((to) => (to === id ? onward : to)))].filter((to) => to !== id)
    : edges
}

const bypassNode = (holder: JsonObject, id: Json | undefined, onward: Json): JsonObject =>
  Object.fromEntries(
    Object.entries(holder).map(([key, member]) => [
      key,
      ['start', 'next', 'on_error'].includes(key) ? redirect(member, id, onward) : member,
    ]),
  )

/** The document less one node, whose branches go straight on by one of its ways out. */
function* withoutANode(document: JsonObject): Generator<JsonObject> {
  const nodes = isList(document['nodes']) ? document['nodes'].filter(isObject) : []
  for (const gone of nodes) {
    const { id, next = [] } = gone
    for (const onward of isObject(next) ? Object.values(next) : [next])
      yield {
        ...bypassNode(document, id, onward),
        nodes: nodes.filter((node) => node !== gone).map((node) => bypassNode(node, id, onward)),
      }
  }
}

function* shrinkObject(object: JsonObject, removable: (key: string) => boolean): Generator<JsonObject> {
  for (const gone of Object.keys(object).filter(removable)) yield pickKeys(object, (key) => key !== gone)
  for (const [key, member] of Object.entries(object))
    for (const less of shrinkValue(member)) yield { ...object, [key]: less }
}

function* shrinkValue(value: Json): Generator<Json> {
  if (isObject(value)) {
    yield* withoutANode(value)
    yield* shrinkObject(value, () => true)
  }
  if (!isList(value)) return
  if (value.length > 2) yield value.slice(0, Math.ceil(value.length / 2))
  for (const index of value.keys()) yield value.toSpliced(index, 1)
  for (const [index, item] of value.entries()) for (const less of shrinkValue(item)) yield value.with(index, less)
}

/** Takes parts away while `keeps` holds of what is left, until no single part can go. */
export async function minimise(
  question: JsonObject,
  keeps: (smaller: JsonObject) => Promise<boolean>,
): Promise<JsonObject> {
  let best = question
  // After a success the search goes on from the same position: what came before it has just been tried.
  for (let from = 0; ;) {
    let position = 0
    let found: JsonObject | undefined
    for (const candidate of shrinkObject(best, (key) => OPTIONAL.has(key))) {
      if (position >= from && (await keeps(candidate))) found = candidate
      if (found) break
      position++
    }
    if (!found && from === 0) return best
    best = found ?? best
    from = found ? position : 0
  }
}
