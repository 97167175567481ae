// A workflow as a Mermaid flowchart.
import * as E from 'fp-ts/lib/Either.js'
import { allTargets } from '../graph/wiring.js'
import type { CoreNode, Graph, Program } from '../machine/model/graph.js'
import { guardCall } from '../machine/operations.js'

// Mermaid reads Markdown, HTML, icons, formulas and even `direction TB` inside a quoted label. So only letters and digits
// stand for themselves, with a space, `_` or `-` between two of them; all else is written as a character's number.
const ACTIVE = /(?<=direction) |(?<![\p{L}\p{N}])[ _-]|[ _-](?![\p{L}\p{N}])|[^\p{L}\p{N} _-]/gu

// Some marks are looked for after the numbers have been read back: `$$`, `fa:`, `\n` and Mermaid's own placeholders.
const INSIDE_MARK = /(?<=\$)(?=\$)|(?<=:)(?=fa-)|(?<=\\)(?=n)|(?<=ﬂ)(?=°)|(?<=¶)(?=ß)/g
const WORD_JOINER = '\u2060'

const asText = (text: string): string =>
  (text || ' ').replace(INSIDE_MARK, WORD_JOINER).replace(ACTIVE, (character) => `#${character.codePointAt(0)};`)

function drawBox(node: CoreNode, name: string): string {
  const { type } = node.facts
  const text = `"${asText(name)}${type === name ? '' : `<br>${asText(type)}`}"`
  if (node.labels.size > 0) return `{{${text}}}`
  return node.executor.children ? `[[${text}]]` : allTargets(node).length === 0 ? `([${text}])` : `[${text}]`
}

/** The named nodes among these, and those that the nameless ones lead to. */
function namedAmong({ nodes }: Graph, ids: readonly string[]): string[] {
  const found = new Set(ids)
  for (const id of found) {
    const node = nodes.get(id)
    if (node?.name === null) for (const target of allTargets(node)) found.add(target)
  }
  return [...found].filter((id) => typeof nodes.get(id)?.name === 'string')
}

export function drawGraph(graph: Graph): string {
  const keys = new Map([...graph.nodes.keys()].map((id, index) => [id, `n${index}`]))
  const arrows = (from: string, arrow: string, ids: readonly string[]): string[] =>
    namedAmong(graph, ids).map((id) => `${from} ${arrow} ${keys.get(id)}`)
  const boxes = ['entry((" "))']
  const edges = [arrows('entry', '-->', graph.start)]
  for (const node of graph.nodes.values()) {
    if (node.name === null) continue
    const key = keys.get(node.id) ?? ''
    boxes.push(key + drawBox(node, node.name))
    edges.push(arrows(key, '-->', node.next))
    for (const [label, ids] of node.labels) {
      const arrow = `-->|"${asText(label)}"|`
      const drawn = arrows(key, arrow, ids)
      // A label that ends its branch is still shown.
      edges.push(drawn.length > 0 ? drawn : [`${key} ${arrow} ${key}_end(((" ")))`])
    }
    edges.push(arrows(key, '-.->|"on error"|', node.onError))
  }
  return ['flowchart TD', ...boxes, ...edges.flat()].join('\n  ')
}

/** The workflow as a Mermaid flowchart, in which every id and label stays text. Of what is no program, it draws the fault. */
export function toMermaid(program: Program): string {
  const drawn = guardCall(program, () => E.right(drawGraph(program.graph)))
  return E.isRight(drawn) ? drawn.right : `flowchart TD\n  fault["${asText(drawn.left.message)}"]`
}
