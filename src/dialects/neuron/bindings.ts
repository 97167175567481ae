// Bindings: the edges that offer a node to an agent, as something that it may call within its one request.
import { type Json, quote } from '../../value/json.js'
import type { Report } from '../native/report.js'
import { about, type Canvas, type Edge, isBinding, type StudioNode } from './document.js'
import { anyText } from './print.js'
import { getMember, isTruthy, trim } from './values.js'

const DEFAULT_SLUGS: Partial<Record<StudioNode['type'], string>> = { agent: 'call_agent', run_workflow: 'run_workflow' }

export const inToolMode = (node: StudioNode | undefined): boolean => isTruthy(node?.settings['tool_mode'])

/** The name under which a node in tool mode is offered. */
const toSlug = ({ type, settings }: StudioNode): string =>
  trim(anyText(getMember(settings['tool_exposure'], 'slug'))) || (DEFAULT_SLUGS[type] ?? '')

/** What an agent's request lists as its `tools`: a name, or for an MCP tool its server too. */
export function listTools({ offers }: StudioNode, { nodes }: Canvas): Json[] {
  return offers.flatMap(({ source }): Json[] => {
    const node = nodes.get(source)
    if (!node) return []
    const { tool_ref, tool_class, mcp_server, tool_name } = node.settings
    if (node.type === 'mcp') return [{ server: anyText(mcp_server), ...(tool_name && { name: anyText(tool_name) }) }]
    const name = node.type === 'tool' ? anyText(tool_ref) || anyText(tool_class) : toSlug(node)
    return name === '' ? [] : [name]
  })
}

function whyWrong(edge: Edge, { nodes }: Canvas): string | undefined {
  const [source, target] = [nodes.get(edge.source), nodes.get(edge.target)]
  if (!source || !target) return undefined
  const exposed = isBinding(edge) ? undefined : [source, target].find(inToolMode)
  if (exposed) return `${quote(exposed.id)} is in tool mode, so it cannot be a step. Remove the edge, or "tool_mode".`
  if (!edge.intoTools) return undefined
  if (target.type !== 'agent') return `Only an agent takes tools; ${quote(target.id)} has the type ${target.type}.`
  if (source.type === 'tool' || source.type === 'mcp') return undefined
  if (source.type in DEFAULT_SLUGS && inToolMode(source) && edge.handle === 'toolset') return undefined
  return `${quote(source.id)} cannot be a tool. Bind a tool, an mcp, or the "toolset" handle of a node in tool mode.`
}

function validateExposure(node: StudioNode, report: Report): void {
  const say = about(node, report)
  const slug = toSlug(node)
  if (!(node.type in DEFAULT_SLUGS))
    say('NODE_INVALID', `Only agent and run_workflow have a tool mode; this node is a ${node.type}.`, 'tool_mode')
  else if (!/^[A-Za-z_]\w*$/.test(slug))
    say(
      'NODE_INVALID',
      `The slug ${quote(slug)} must be letters, digits and _, not led by a digit.`,
      'tool_exposure',
      'slug',
    )
}

export function validateBindings(canvas: Canvas, report: Report): void {
  for (const edge of canvas.edges) {
    const message = whyWrong(edge, canvas)
    if (message) report('EDGE_INVALID', message, edge.at, { node: edge.source })
  }
  for (const node of canvas.nodes.values()) {
    if (inToolMode(node)) validateExposure(node, report)
    const slugs = new Set<string>()
    for (const { source, at } of node.offers) {
      const offered = canvas.nodes.get(source)
      if (!offered || !inToolMode(offered)) continue
      const slug = toSlug(offered)
      const message = `${quote(node.id)} is offered two tools named ${quote(slug)}. Give one another tool_exposure.slug.`
      if (slugs.has(slug)) report('EDGE_INVALID', message, at, { node: node.id })
      slugs.add(slug)
    }
  }
}
