// A workflow of any number of conditions in a row, and the shorthands that it is written with.
import { times } from './graphs.js'

export const rule = (state_key, operator, value) => ({ state_key, operator, value })
export const when = (id, test, yes, no) => ({ id, type: 'condition', ...test, next: { true: yes, false: no } })
export const set = (id, values, next) => ({ id, type: 'set_state', set: values, next })
export const own = (field) => ({ ...field, private: true })

/** Conditions whose arms meet again. Each that holds adds to a score. */
const conditions = (count) => [
  ...times(count, (at) => [
    when(`c${at}`, rule(`form.f${at}`, 'gt', at), `y${at}`, `c${at + 1}`),
    set(`y${at}`, { score: 1 }, `c${at + 1}`),
  ]),
  { id: `c${count}`, type: 'join' },
]

export const scored = (count, invariants) => ({
  state: { form: {}, score: own({ type: 'integer', reducer: 'add', default: 0 }) },
  invariants,
  nodes: conditions(count),
})
