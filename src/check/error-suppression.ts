// An error can hide part of a graph: a misspelt target loses an edge. The analyses skip what may be hidden, so that one
// mistake gives one finding.
import type { CoreNode, Graph } from '../machine/model/graph.js'
import type { Finding } from '../value/finding.js'

export interface Suppression {
  /** The node may be meant to write other fields than it does. */
  readonly hidesWrites: (node: CoreNode) => boolean
  /** The node may be meant to have more edges. */
  readonly hidesEdges: (node: CoreNode) => boolean
  /** The field's declaration has an error. */
  readonly hidesField: (key: string) => boolean
  /** A start node, or a whole node, may be missing. */
  readonly hidesStart: boolean
}

const OF_WRITES = ['NODE_INVALID', 'DUPLICATE_ID', 'FIELD_UNKNOWN']
const OF_EDGES = ['NODE_INVALID', 'DUPLICATE_ID', 'EDGE_INVALID', 'CHOICE_UNWIRED']

export function createSuppression(errors: readonly Finding[]): Suppression {
  const general = errors.filter(({ node }) => node === undefined)
  const mentioned = new Set(general.flatMap(({ path = [] }) => path))
  const having = (codes: readonly string[]): ((node: CoreNode) => boolean) => {
    const names = new Set(errors.filter(({ code }) => codes.includes(code)).map(({ node }) => node))
    return ({ name, id }) => names.has(name ?? id)
  }
  return {
    hidesWrites: having(OF_WRITES),
    hidesEdges: having(OF_EDGES),
    hidesField: (key) => mentioned.has(key),
    hidesStart: general.some(({ code }) => OF_EDGES.includes(code) || code === 'WORKFLOW_INVALID'),
  }
}

/** For each graph, what is hidden by errors in the documents that its nodes come from. */
export function createSuppressionByGraph(errors: readonly Finding[]): (graph: Graph) => Suppression {
  const known = new Map<string, Suppression>()
  return ({ workflow, nodes }) => {
    const documents = new Set([workflow, ...Array.from(nodes.values(), ({ facts }) => facts.workflow ?? workflow)])
    const key = JSON.stringify([...documents])
    const suppression = known.get(key) ?? createSuppression(errors.filter((error) => documents.has(error.workflow)))
    known.set(key, suppression)
    return suppression
  }
}
