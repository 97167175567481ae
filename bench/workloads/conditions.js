// A workflow of any number of conditions in a row, and the shorthands that it is written with.
import { times } from './graphs.js'

export const rule = (state_key, operator, value) => ({ state_key, operator, value })
export const when = (id, test, yes, no) => ({ id, type: 'condition', ...test, next: { true: yes, false: no } })
export const set = (id, values, next) => ({ id, type: 'set_state', set: values, next })
export const own = (field) => ({ ...field, private: true })

/** Conditions whose arms meet again. Each that holds writes to a score. */
const conditions = (count, { test, write }) => [
  ...times(count, (at) => [
    when(`c${at}`, test(at), `y${at}`, `c${at + 1}`),
    set(`y${at}`, { score: write(at) }, `c${at + 1}`),
  ]),
  { id: `c${count}`, type: 'join' },
]

const COUNT = {
  field: { type: 'integer', reducer: 'add', default: 0 },
  test: (at) => rule(`form.f${at}`, 'gt', at),
  write: () => 1,
}

export const scored = (count, invariants, changes) => ({
  state: { form: {}, score: own({ ...COUNT, ...changes }.field) },
  invariants,
  nodes: conditions(count, { ...COUNT, ...changes }),
})
