// Committing a step's writes: spec/state.md, COMMIT-1 to COMMIT-6.
import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import { produce } from 'immer'
import { fail, type Fault, flatMap } from '../value/fault.js'
import { getOwn, type Json, type MaybeJson, quote } from '../value/json.js'
import { checkSize } from '../value/measure.js'
import { suggest } from '../value/suggest.js'
import { type Field, fieldOf, findSchemaFault, type Schema, type State } from './field.js'
import { reduce } from './reduce.js'

export interface Write {
  readonly key: string
  readonly value: Json
  /** Replaces the field's value, whatever its reducer. */
  readonly reset?: boolean
}

/** A write, and the node that made it. */
export interface NodeWrite extends Write {
  readonly node?: string
}

/** What the writes so far have made of one field. */
export interface Change {
  readonly key: string
  readonly field: Field
  /** Undefined while the field stays unset. */
  readonly value: MaybeJson
  readonly replaced: boolean
  /** The first node that wrote the field. */
  readonly node?: string
}

const atNode = (node: string | undefined, fault: Fault): E.Either<Fault, never> =>
  E.left(node === undefined ? fault : { ...fault, node })

function conflict(key: string, first = '', second = ''): E.Either<Fault, never> {
  const advice = 'Give the field a reducer, or write two fields.'
  return fail('WRITE_CONFLICT', `${quote(first)} and ${quote(second)} both write ${quote(key)} in one step. ${advice}`)
}

/** How writes are folded: where a field's value before the first comes from, and what combines it with a write. */
export interface Folding {
  readonly read: (state: State, key: string, field: Field) => MaybeJson
  readonly reduce: typeof reduce
}

const PLAIN: Folding = { read: getOwn, reduce }

/** What one more write makes of a field. `earlier` is absent if it is the step's first write to that field. */
export function foldWrite(
  schema: Schema,
  state: State,
  earlier: Change | undefined,
  { key, value, reset, node }: NodeWrite,
  { read, reduce }: Folding,
): E.Either<Fault, Change> {
  const field = fieldOf(schema, key)
  if (!field) return fail('FIELD_UNKNOWN', `The state has no field ${quote(key)}.${suggest(key, schema.fields.keys())}`)
  const replaces = reset === true || field.reducer === 'replace'
  const before = earlier ?? { key, field, value: read(state, key, field), replaced: false, node }
  const replaced = replaces || before.replaced
  if (replaced && before.node !== node && !schema.lastWriteWins?.has(key)) return conflict(key, before.node, node)
  if (value === null && !replaces) return E.right(before)
  const reduced = reduce(reset ? { ...field, reducer: 'replace' } : field, before.value, value, key)
  return E.isLeft(reduced) ? reduced : E.right({ key, field, value: reduced.right, replaced, node: before.node })
}

/** Folds the writes through their reducers, in order. */
export function foldWrites(
  schema: Schema,
  state: State,
  writes: readonly NodeWrite[],
  folding = PLAIN,
): E.Either<Fault, Change[]> {
  const changes = new Map<string, Change>()
  for (const write of writes) {
    const change = foldWrite(schema, state, changes.get(write.key), write, folding)
    if (E.isLeft(change)) return atNode(write.node, change.left)
    changes.set(write.key, change.right)
  }
  return E.right([...changes.values()])
}

/** The changes, if each field may hold its new value. */
export function checkChanges(changes: Change[], maxSize: number): E.Either<Fault, Change[]> {
  for (const { key, value, node } of changes) {
    const checked = value === undefined ? undefined : checkSize(value, maxSize, key)
    if (checked && E.isLeft(checked)) return atNode(node, checked.left)
  }
  for (const { key, field, value, node } of changes) {
    const fault = value === undefined ? undefined : findSchemaFault('The new value of', key, field, value)
    if (fault) return atNode(node, fault)
  }
  return E.right(changes)
}

function applyChanges(state: State, changes: readonly Change[]): State {
  const written = changes.filter(({ value }) => value !== undefined).map(({ key, value }) => [key, value] as const)
  // immer takes a write to __proto__ for a change of prototype, so that field goes in before the draft is made.
  const base = written.some(([key]) => key === '__proto__') ? { ...state, ...Object.fromEntries(written) } : state
  return produce<Record<string, unknown>>(base, (draft) => {
    for (const [key, value] of written) if (key !== '__proto__') draft[key] = value
  }) as State
}

/** The state after a step's writes, or the fault of the first that is refused. `state` itself does not change. */
export const commit = (
  schema: Schema,
  state: State,
  writes: readonly NodeWrite[],
  maxSize = Infinity,
): E.Either<Fault, State> =>
  pipe(
    foldWrites(schema, state, writes),
    flatMap((changes) => checkChanges(changes, maxSize)),
    E.map((changes) => applyChanges(state, changes)),
  )
