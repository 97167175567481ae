// The Studio dialect lowers only a valid document. For one with errors, its canvas is enough to draw.
import { readCanvas, type StudioNode } from '../../dialects/neuron/document.js'
import { EMPTY_GRAPH } from '../../dialects/neuron/lower.js'
import { done } from '../../machine/model/executor.js'
import type { CoreNode, Graph } from '../../machine/model/graph.js'
import type { Json } from '../../value/json.js'
import { addTo } from '../../value/lists.js'

function buildPlaceholderNode({ id, type, at, exits }: StudioNode): CoreNode {
  const labels = new Map<string, string[]>()
  for (const { handle, target } of exits) addTo(labels, handle, target)
  const facts = { type, at, reads: [], writes: [], tests: [] }
  return { id, name: id, next: [], labels, onError: [], executor: { run: () => done() }, facts }
}

/** A graph that is never run. Undefined if the document has no node to show. */
export function buildCanvasGraph(document: Json): Graph | undefined {
  const nodes = [...(readCanvas(document, () => undefined)?.nodes.values() ?? [])]
  const start = nodes.filter(({ type }) => type === 'start').map(({ id }) => id)
  return nodes.length > 0
    ? { ...EMPTY_GRAPH, start, nodes: new Map(nodes.map((node) => [node.id, buildPlaceholderNode(node)])) }
    : undefined
}
