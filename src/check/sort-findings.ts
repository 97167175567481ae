import type { Finding } from '../value/finding.js'
import { type MaybeJson, isList, isObject, type JsonObject, getOwn } from '../value/json.js'

function compareLists(a: readonly number[], b: readonly number[]): number {
  const parting = a.findIndex((step, index) => step !== b[index])
  return parting < 0 || parting >= b.length ? a.length - b.length : (a[parting] ?? 0) - (b[parting] ?? 0)
}

/** Findings in the order of their places: the main document's, then each child's. `documents` begins with the main one. */
export function sortFindings(
  findings: readonly Finding[],
  documents: ReadonlyMap<string | undefined, MaybeJson>,
): Finding[] {
  const ranks = new Map([...documents.keys()].map((id, rank) => [id, rank]))
  const orders = new Map<JsonObject, Map<string, number>>()
  function indexIn(object: JsonObject, key: string): number {
    const order = orders.get(object) ?? new Map(Object.keys(object).map((name, index) => [name, index]))
    orders.set(object, order)
    return order.get(key) ?? order.size
  }
  function positionOf({ workflow, path = [], span }: Finding): number[] {
    let value = documents.get(workflow)
    const steps = path.map((step) => {
      const index = isObject(value) ? indexIn(value, String(step)) : Number(step) || 0
      value = isObject(value) ? getOwn(value, String(step)) : isList(value) ? value[index] : undefined
      return index
    })
    return [ranks.get(workflow) ?? ranks.size, ...steps, ...(span ? [span.start] : [])]
  }
  return findings
    .map((finding) => ({ finding, position: positionOf(finding) }))
    .sort((a, b) => compareLists(a.position, b.position))
    .map(({ finding }) => finding)
}
