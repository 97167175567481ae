// Superstep documents in few words.
import { check, load, orThrow, simulate } from '../../../src/api/index.js'

/**
 * `state` is like "log:list:append out". `edges` is like "start>a>c c-yes>end". A node that `nodes` does not give has
 * the type that its id spells, less any digits.
 */
export function flow(state, edges, nodes = {}) {
  const links = edges.split(/\s+/).flatMap((path) => {
    const steps = path.split('>')
    return steps.slice(1).map((step, index) => {
      const [source, label] = steps[index].split('-')
      return { source, target: step.split('-')[0], ...(label && { label }) }
    })
  })
  const ids = new Set([...links.flatMap(({ source, target }) => [source, target]), ...Object.keys(nodes)])
  return {
    state: state
      .split(' ')
      .filter(Boolean)
      .map((field) => field.split(':'))
      .map(([name, type, reducer]) => ({ name, type, reducer })),
    nodes: [...ids].map((id) => ({ id, ...(Object.hasOwn(nodes, id) ? nodes[id] : { type: id.replace(/\d/g, '') }) })),
    edges: links.map((link, index) => ({ id: `e${index}`, ...link })),
  }
}

export const node = (type, data) => ({ type, data })
export const llm = (output_field, prompt = '', more = {}) => node('llm', { output_field, prompt, ...more })
export const human = (output_field, more = {}) => node('human', { output_field, prompt: '?', ...more })
export const mcp = (output_field, more = {}) => node('mcp', { output_field, server_id: 's', tool: 't', ...more })
export const retriever = (output_field, more = {}) =>
  node('retriever', { output_field, knowledge_base_id: 'kb', ...more })
export const condition = (field, more = {}) => node('condition', { field, ...more })
export const each = (items_field, item_field, more = {}) => node('foreach', { items_field, item_field, ...more })
export const subgraph = (workflow_id) => node('subgraph', { workflow_id })

/** One node between Start and End. */
export const single = (state, only) => flow(state, 'start>a>end', { a: only })

export const oks = (...values) => values.map((ok) => ({ ok }))

export const run = (document, input = {}, answers = {}, options = {}) =>
  simulate(orThrow(load(document, options)), input, answers)

const of = (wanted) => (document, options?) => check(document, options).filter(({ severity }) => severity === wanted)
export const errors = of('error')
export const warnings = of('warning')
export const codes = (findings) => findings.map(({ code }) => code)
