// The case format, which spec/cases.md states.
import * as C from '../value/codec.js'

const common = { op: C.text, dialect: C.text }
const notes = { id: C.json, expect: C.object, laws: C.list(C.text), tags: C.list(C.text), note: C.text }

/** The inputs of each op. */
export const OPS = {
  render: C.shape({ ...common, template: C.text }, { ...notes, state: C.json, budgets: C.object }),
  resolve: C.shape({ ...common, template: C.json }, { ...notes, state: C.json }),
  condition: C.shape({ ...common, rule: C.json }, { ...notes, state: C.json }),
  match: C.shape({ ...common, labels: C.list(C.text) }, { ...notes, value: C.json }),
  reduce: C.shape({ ...common, write: C.json }, { ...notes, type: C.text, reducer: C.text, current: C.json }),
  check: C.shape({ ...common, workflow: C.json }, { ...notes, workflows: C.object }),
  run: C.shape({ ...common, workflow: C.json }, { ...notes, workflows: C.object, input: C.json, answers: C.json }),
}

export type Op = keyof typeof OPS
export type CaseOf<O extends Op> = C.TypeOf<(typeof OPS)[O]>
