import { check, load, simulate } from '../../../src/api/index.js'

/**
 * A Studio graph. `nodes` maps an id to `[type, data]`; `start` and `stop` are added. `edges` is written
 * `start>a a.true>b>stop`, where `.true` is the source's handle.
 */
export function graph(nodes, edges) {
  const all = { start: ['start'], ...nodes, stop: nodes.stop ?? ['stop'] }
  return {
    nodes: Object.entries(all).map(([id, [type, data = {}]]) => ({ id, type, data })),
    edges: edges.split(' ').flatMap((chain) => {
      const ends = chain.split('>').map((end) => end.split('.'))
      return ends.slice(1).map(([target], index) => ({ source: ends[index][0], sourceHandle: ends[index][1], target }))
    }),
  }
}

/** The nodes one after another. */
export const chain = (nodes) =>
  graph(nodes, ['start', ...Object.keys(nodes).filter((id) => id !== 'stop'), 'stop'].join('>'))

export const set = (key, value = 1) => ['set_state', { key, value }]
export const agent = (data = {}) => ['agent', { provider: 'openai', model: 'small', ...data }]
export const oks = (...values) => values.map((ok) => ({ ok }))

export function programOf(document, options = {}) {
  const program = load(document, options)
  if (program._tag === 'Left') throw new Error(JSON.stringify(program.left))
  return program.right
}

export const run = (document, input = {}, answers = {}, options = {}) =>
  simulate(programOf(document, options), input, answers)

export const codes = (document, options = {}) =>
  check(document, options).map(({ severity, code, node }) => `${severity} ${code} ${node}`)
