// Short ways to write and run workflows in tests.
import { load, orThrow, resume, simulate, start } from '../src/api/index.js'

export const doc = (nodes, more = {}) => ({ stepfold: 1, ...more, nodes })
export const loaded = (nodes, more?, options?) => orThrow(load(doc(nodes, more), options))
export const started = (program, input?, options?) => orThrow(start(program, input, options))
export const played = (nodes, more?, input?, answers?, options?) =>
  simulate(loaded(nodes, more, options), input, answers)

export const set = (id, values, next?) => ({ id, type: 'set_state', set: values, next })
export const llm = (id, more = {}) => ({ id, type: 'llm', prompt: id, output_key: id, ...more })
export const human = (id, more = {}) => ({ id, type: 'human', prompt: id, output_key: id, ...more })

export const appended = { type: 'list', reducer: 'append' }
export const added = { type: 'number', reducer: 'add' }

/** Answers the first pending request of each named node. */
export const answersFor = (run, byNode) =>
  Object.fromEntries(
    Object.entries(byNode).map(([node, answer]) => [run.pending.find((request) => request.node === node).id, answer]),
  )
export const answered = (program, run, byNode) => orThrow(resume(program, run, answersFor(run, byNode)))

export const saved = (run) => JSON.parse(JSON.stringify(run))
export const codeOf = (result) =>
  result._tag === 'Left'
    ? (result.left.code ?? result.left.find(({ severity }) => severity === 'error').code)
    : 'accepted'
export const nested = (depth, leaf = 0) => Array.from({ length: depth }).reduce((inner) => [inner], leaf)
