// A workflow's fields as a LangGraph state: a channel for each, typed with Zod.
import { Overwrite, ReducedValue, StateSchema } from '@langchain/langgraph'
import { z } from 'zod'
import { errorOf } from './faults.js'
import { isObject } from './internals.js'

const TYPES = {
  string: z.string(),
  number: z.number(),
  integer: z.number().refine(Number.isInteger),
  boolean: z.boolean(),
  object: z.custom(isObject),
  list: z.array(z.unknown()),
  any: z.unknown(),
}

function finite(sum) {
  if (Number.isFinite(sum)) return sum
  throw errorOf({ code: 'LIMIT_EXCEEDED', message: 'The sum is too large for a number.' })
}

const REDUCERS = {
  // For a field on which the writes of one step do not conflict.
  last: { serves: 'any', fold: (_, b) => b },
  add: { serves: 'number', fold: (a, b) => finite((a ?? 0) + b) },
  merge: { serves: 'object', fold: (a, b) => ({ ...a, ...b }) },
  append: { serves: 'list', fold: (a, b) => [...(a ?? []), ...b] },
}

function channelOf({ type, reducer, default: initial }) {
  const typed = TYPES[type].nullable()
  const value = initial === undefined ? typed : typed.default(() => initial)
  if (reducer === 'replace') return value
  const { serves, fold } = REDUCERS[reducer]
  // An empty channel takes its first write as it is, so an item becomes a list before it gets there.
  const write =
    reducer === 'append' ? z.unknown().transform((item) => [item].flat()) : TYPES[type === 'any' ? serves : type]
  return new ReducedValue(value, {
    inputSchema: write.nullable(),
    reducer(current, update) {
      if (update === null) return current
      if (TYPES[serves].nullable().safeParse(current).success) return fold(current, update)
      throw errorOf({ code: 'TYPE_MISMATCH', message: `The reducer ${reducer} does not serve the present value.` })
    },
  })
}

// Channels and nodes share one namespace, in which some names are reserved.
const PREFIX = 'field.'
const named = (key) => PREFIX + key

/** The channel in which a graph lists the visits that it has committed. */
export const VISITS = 'visits'
const visits = () =>
  new ReducedValue(z.custom().default({}), {
    inputSchema: z.string(),
    reducer: (counts, name) => ({ ...counts, [name]: (Object.hasOwn(counts, name) ? counts[name] : 0) + 1 }),
  })

/** `fields` maps each key to its type, reducer and default. The input must hold the `required` ones. */
export function channelsOf(fields, required) {
  const isReduced = (key) => fields.has(key) && fields.get(key).reducer !== 'replace'
  const entry = ({ key, value, reset }) => [named(key), reset && isReduced(key) ? new Overwrite(value) : value]
  const given = (key) => (required.includes(key) ? z.custom((value) => value !== undefined) : z.unknown().optional())
  const writable = [...fields.keys()].filter((key) => !key.startsWith('__'))
  return {
    schemas: {
      state: new StateSchema({
        ...Object.fromEntries([...fields].map(([key, field]) => [named(key), channelOf(field)])),
        [VISITS]: visits(),
      }),
      input: z.strictObject(Object.fromEntries(writable.map((key) => [named(key), given(key)]))),
    },
    /** LangGraph would pass the input through the reducers. */
    input: (state) =>
      Object.fromEntries(Object.entries(state).map(([key, value]) => entry({ key, value, reset: true }))),
    /** Of one node's writes to a field without a reducer, the last counts, as in an object. */
    update: (writes) =>
      writes
        .filter(({ key }, index) => isReduced(key) || writes.findLastIndex((write) => write.key === key) === index)
        .map(entry),
    read: (values) =>
      Object.fromEntries(
        Object.entries(values)
          .filter(([name, value]) => name.startsWith(PREFIX) && value !== undefined)
          .map(([name, value]) => [name.slice(PREFIX.length), value]),
      ),
  }
}
