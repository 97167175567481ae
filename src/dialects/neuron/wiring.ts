// Where control goes on a canvas.
import type { Adjacency } from '../../graph/adjacency.js'
import { isList, type MaybeJson } from '../../value/json.js'
import type { Canvas, Edge, StudioNode } from './document.js'
import { anyText } from './print.js'
import { getMember } from './values.js'

/** The setting that lists the handles of a node that has its own. */
export const CHOICES: Partial<Record<StudioNode['type'], string>> = { switch: 'cases', intent_classifier: 'intents' }

/** A switch's cases, or a classifier's intents. */
export function listChoices({ type, settings }: StudioNode): { readonly id: string; readonly written: MaybeJson }[] {
  const choices = settings[CHOICES[type] ?? '']
  return CHOICES[type] && isList(choices)
    ? choices.map((one) => ({ id: anyText(getMember(one, 'id')), written: one }))
    : []
}

/** The handles that a node may name when it has run. A fork's branches are not among them. */
export function listHandles(node: StudioNode): string[] {
  const ids = listChoices(node).map(({ id }) => id)
  switch (node.type) {
    case 'stop':
      return []
    case 'condition':
      return ['true', 'false']
    case 'loop':
      return ['continue', 'exit']
    case 'switch':
      return [...new Set([...ids, 'default'])]
    case 'intent_classifier':
      return ids
    default:
      return ['default']
  }
}

export const targetOn = ({ exits }: StudioNode, handle: string): string | undefined =>
  exits.find((edge) => edge.handle === handle)?.target

/** A fork's branches, in order of first appearance. Of two edges on one handle, the last wins. */
export const listBranches = ({ exits }: StudioNode): Edge[] => [
  ...new Map(exits.filter(({ handle }) => handle !== 'default').map((edge) => [edge.handle, edge])).values(),
]

export const findJoin = (fork: StudioNode): string => targetOn(fork, 'default') ?? anyText(fork.settings['join'])

/** The edges that a run can take from a node. */
export function takenFrom(node: StudioNode): Edge[] {
  const handles = new Set(listHandles(node))
  const named = node.exits.filter(({ handle }) => handles.delete(handle))
  return node.type === 'fork' ? [...listBranches(node), ...named] : named
}

/** The nodes by number, and some of the edges between them. */
export interface Numbered {
  readonly nodes: readonly StudioNode[]
  readonly numbersOf: (edges: readonly Edge[]) => number[]
  readonly successors: Adjacency
}

export function numbered(canvas: Canvas, edgesOf: (node: StudioNode) => readonly Edge[]): Numbered {
  const nodes = [...canvas.nodes.values()]
  const numbers = new Map(nodes.map(({ id }, number) => [id, number]))
  const numbersOf = (edges: readonly Edge[]): number[] => edges.flatMap(({ target }) => numbers.get(target) ?? [])
  return { nodes, numbersOf, successors: nodes.map((node) => numbersOf(edgesOf(node))) }
}
