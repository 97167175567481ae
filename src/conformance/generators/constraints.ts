// What a generated document demands of its own runs: field schemas, private fields and invariants.
import fc from 'fast-check'
import type { JsonObject } from '../../value/json.js'
import { FIELDS, test } from './actions.js'
import { seldom, weighted } from './weighted.js'

/** An invariant without its id. `before` is a position in the node list, counted round. */
export interface PlannedInvariant {
  readonly settings: JsonObject
  readonly before?: number
}

export interface Constraints {
  /** Declarations that replace those of `FIELDS`. */
  readonly fields: JsonObject
  readonly invariants: readonly PlannedInvariant[]
}

const declare = (key: string, more: JsonObject): JsonObject => ({ [key]: { ...FIELDS[key], ...more } })

/** Every first state fits each of these, and a few writes break it. */
const fields = seldom<JsonObject>(
  4,
  {},
  declare('n', { schema: { type: 'integer', maximum: 3 } }),
  declare('log', { schema: { maxItems: 4 } }),
  declare('log', { schema: { type: 'array', items: { not: { type: 'boolean' } } }, private: true }),
  declare('bag', { schema: { required: ['latest'], maxProperties: 2 } }),
  declare('last', { schema: { type: ['null', 'string', 'array'] } }),
  declare('bag', { private: true }),
)

/** True of a first state, and of most later ones. */
const usuallyHolds = fc.oneof(
  fc.integer({ min: 2, max: 5 }).map((value) => ({ state_key: 'n | default(0)', operator: 'lte', value })),
  fc.integer({ min: 2, max: 9 }).map((value) => ({ state_key: '__steps', operator: 'lt', value })),
  fc.constant({
    logic: 'any',
    rules: [
      { state_key: 'log | length', operator: 'lte', value: 2 },
      { state_key: 'bag', operator: 'not_empty' },
    ],
  }),
)

const anyTest = weighted<JsonObject>([3, usuallyHolds], [1, test])

const invariant = fc.oneof<fc.Arbitrary<PlannedInvariant>[]>(
  fc.record({ settings: anyTest }),
  fc.record({ settings: anyTest.map((rule) => ({ ...rule, at_end: true })) }),
  fc.record({ settings: anyTest, before: fc.nat(9) }),
  fc.record({ settings: fc.nat(2).map((max_visits) => ({ max_visits })), before: fc.nat(9) }),
)

export const constraints: fc.Arbitrary<Constraints> = fc.record({
  fields,
  invariants: weighted<readonly PlannedInvariant[]>(
    [5, fc.constant([])],
    [1, fc.array(invariant, { minLength: 1, maxLength: 2 })],
  ),
})

export const buildInvariants = (planned: readonly PlannedInvariant[], nodes: readonly JsonObject[]): JsonObject[] =>
  planned.map(({ settings, before }, index) => ({
    id: `i${index}`,
    ...settings,
    ...(before !== undefined && { before: nodes[before % nodes.length]?.['id'] ?? null }),
  }))
