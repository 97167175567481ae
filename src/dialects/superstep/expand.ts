// Subgraphs are inlined, a level at a time, before anything else is checked.
import * as E from 'fp-ts/lib/Either.js'
import * as C from '../../value/codec.js'
import { quote } from '../../value/json.js'
import { freezeAndMeasure } from '../../value/measure.js'
import { suggest } from '../../value/suggest.js'
import type { LoadEnvironment } from '../dialect.js'
import { type Declared, type Edge, type ParsedNode, readWorkflow, type Workflow } from './document.js'
import { type Report, WARNING } from './report.js'

/** The type of the node that a child's Ends become. */
export const EXIT = 'subgraph_exit'

const DEEPEST = 5

/** Children that each use the next many times multiply. This bounds the nodes, edges and fields that are added. */
const MOST_INLINED = 100_000

/** Long settings count too: this many characters as one node. */
const CHARACTERS_A_NODE = 500

const SETTING = { key: ['data', 'workflow_id'] }

interface Child extends Workflow {
  readonly weight: number
}

/** Reads each child once, however often it is used. */
function childrenIn(
  environment: LoadEnvironment,
  report: Report,
): (id: string, caller: ParsedNode) => Child | undefined {
  const children = new Map<string, Child | undefined>()
  return (id, caller) => {
    if (children.has(id)) return children.get(id)
    const document = environment.workflow(id)
    if (!document) {
      const advice =
        suggest(id, environment.workflowIds) || ' Pass it in the `workflows` option, or with --with ID=FILE.'
      return void report('NODE_INVALID', `There is no workflow ${quote(id)}.${advice}`, caller, SETTING)
    }
    children.set(id, undefined)
    if (E.isLeft(document)) return void report(document.left.code, document.left.message, caller, SETTING)
    const child = readWorkflow(document.right, id, report)
    if (!child) return undefined
    const byId = new Map(child.nodes.map((node) => [node.id, node]))
    for (const node of child.nodes.filter((node) => byId.get(node.id) !== node))
      report('DUPLICATE_ID', `A later node also has the id ${quote(node.id)}, and replaces this one.`, node, WARNING)
    const nodes = [...byId.values()]
    if (!['start', 'end'].every((needed) => nodes.some(({ type }) => type === needed)))
      return void report('WORKFLOW_INVALID', `The workflow ${quote(id)} needs a Start and an End.`, caller, SETTING)
    const parts = nodes.length + child.edges.length + child.fields.length
    return children
      .set(id, { ...child, nodes, weight: parts + freezeAndMeasure(document.right).size / CHARACTERS_A_NODE })
      .get(id)
  }
}

/** A child's nodes and edges under its caller's id. Its Start is the caller itself, and its Ends are one exit. */
function inlined(caller: ParsedNode, child: Workflow): { nodes: ParsedNode[]; edges: Edge[]; exit: string } {
  const exit = `${caller.id}/__exit`
  const merged = new Map(child.nodes.filter(({ type }) => type === 'end').map(({ id }) => [id, exit]))
  merged.set(child.nodes.find(({ type }) => type === 'start')?.id ?? '', caller.id)
  const renamed = (id: string): string => merged.get(id) ?? `${caller.id}/${id}`
  const nodes = child.nodes
    .filter(({ id }) => !merged.has(id))
    .map((node) => ({ ...node, id: renamed(node.id), node: renamed(node.id) }))
  return {
    exit,
    nodes: [...nodes, { ...caller, id: exit, node: exit, type: EXIT, data: {} }],
    edges: child.edges.map((edge) => ({
      ...edge,
      id: `${caller.id}/${edge.id}`,
      source: renamed(edge.source),
      target: renamed(edge.target),
    })),
  }
}

/** The workflow with all its subgraphs inlined. Undefined if that would be too large. */
export function expand(main: Workflow, environment: LoadEnvironment, report: Report): Workflow | undefined {
  const childOf = childrenIn(environment, report)
  const fields = [...main.fields]
  const known = new Map(fields.map((field) => [field.name, field]))
  const nodes = main.nodes.map((node) => ({ node, chain: [] as readonly string[] }))
  // Each list of edges goes with the exits that take over from the subgraph nodes of its own document.
  const groups = [{ edges: main.edges, owner: '' }]
  const exits = new Map<string, string>()
  let weight = 0

  function share(field: Declared, caller: ParsedNode): void {
    const first = known.get(field.name)
    if (!first) {
      known.set(field.name, field)
      fields.push(field)
    } else if (first.type !== field.type) {
      const types = `${quote(field.type)} here, but ${quote(first.type)} in the workflow that ${quote(caller.id)} joins`
      report('TYPE_MISMATCH', `The shared field ${quote(field.name)} is ${types}. Give it one type.`, field)
    }
  }

  // Inlining a child adds its nodes to the list.
  for (const { node, chain } of nodes) {
    const id = node.data['workflow_id']
    if (node.type !== 'subgraph' || !C.name.is(id)) continue
    if (chain.includes(id) || chain.length === DEEPEST) {
      const fault = chain.includes(id) ? 'calls itself' : `is nested more than ${DEEPEST} deep`
      const way = [...chain, id].map(quote).join(' → ')
      report('NODE_INVALID', `The workflow ${quote(id)} ${fault}: ${way}.`, node, SETTING)
      continue
    }
    const child = childOf(id, node)
    if (!child) continue
    if ((weight += child.weight) > MOST_INLINED) {
      const message = `With its subgraphs inlined, the workflow would grow by over ${MOST_INLINED} nodes and edges.`
      return void report('LIMIT_EXCEEDED', `${message} Use fewer or smaller subgraphs.`, node, SETTING)
    }
    const added = inlined(node, child)
    for (const inner of added.nodes) nodes.push({ node: inner, chain: [...chain, id] })
    for (const field of child.fields) share(field, node)
    groups.push({ edges: added.edges, owner: node.id })
    exits.set(node.id, added.exit)
  }

  const edges = groups.flatMap(({ edges, owner }) =>
    edges.map((edge) => {
      const exit = edge.source === owner ? undefined : exits.get(edge.source)
      return exit === undefined ? edge : { ...edge, source: exit }
    }),
  )
  return { ...main, fields, nodes: nodes.map(({ node }) => node), edges }
}
