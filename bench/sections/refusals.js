// Two runs that would never end, or not in any memory. They must fail quickly under the default limits.
import { load, orThrow, start } from '../../dist/api/index.js'
import { expectEqual } from '../measure.js'

function timeRefusal(work, program, input) {
  const began = performance.now()
  expectEqual('stepfold', orThrow(start(program, input)).status, 'failed')
  return { targets: [{ work, value: (performance.now() - began) / 1000, unit: ' s', atMost: 5 }] }
}

export function nestedMaps() {
  const map = (workflow, more) => ({ nodes: [{ id: 'each', type: 'map', over: 'list', workflow, result: 1, ...more }] })
  const inner = map({ nodes: [{ id: 'ask', type: 'llm', prompt: '{{item}}' }] })
  const program = orThrow(load({ stepfold: 1, ...map(inner, { input: { list: '{{list}}' } }) }))
  const list = Array.from({ length: 3000 }, (_, index) => index)
  return timeRefusal('refusing nested maps of 3,000 × 3,000', program, { list })
}

/** Without `on_error`, the first call that is too deep would end the run at once. */
export function selfCalls() {
  const call = (id) => ({ id, type: 'call', workflow: 'self', output_key: id, result: 1, on_error: [] })
  const self = { stepfold: 1, start: ['a', 'b'], nodes: [call('a'), call('b')] }
  return timeRefusal('refusing a workflow that calls itself twice', orThrow(load(self, { workflows: { self } })), {})
}
