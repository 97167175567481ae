import { deepStrictEqual as same } from 'node:assert'
import { answerCase } from '../../src/conformance/evaluate-case.js'
import { commit } from '../../src/state/commit.js'
import { commitInPlace, takeBackWorkingCopy, suspend, toWorkingCopy } from '../../src/state/working-copy.js'
import { equal } from '../../src/value/equality.js'
import { freezeAndMeasure } from '../../src/value/measure.js'
import { fieldTexts } from './drive.js'
import { bound, boundaries, history, integer, list, object, reducers, typedReducer, types, value } from './inputs.js'
import { about, always, counterexample, law, meets } from './law.js'
import * as obvious from './obvious/values.js'

const reduce = (field, current, write) =>
  answerCase({ op: 'reduce', ...field, write, ...(current !== undefined && { current }) })

const by = (reducer) => (current, write) => {
  const answer = reduce({ reducer }, current, write)
  if (answer.error) throw new Error(answer.error)
  return answer.value
}
const [replace, add, merge, append] = reducers.map(by)
const sameText = (a, b) => JSON.stringify(a) === JSON.stringify(b)

about('Reducers')

law(
  'reducers-have-identities',
  'RED-6',
  'Writing 0, `{}` or `[]` changes nothing, and a write to an unset field gives the write.',
  [integer, object, list],
  (n, o, l) =>
    same(
      [add(n, 0), merge(o, {}), append(l, []), add(undefined, n), merge(undefined, o), append(undefined, l)],
      [n, o, l, n, o, l],
    ),
)

law(
  'null-changes-nothing',
  'RED-5',
  'Under `add`, `merge` and `append`, a null write leaves the field as it was.',
  [integer, object, list],
  (n, o, l) => same([add(n, null), merge(o, null), append(l, null)], [n, o, l]),
)

law(
  'replace-keeps-the-last',
  'RED-1',
  'Of two writes that replace, only the second counts.',
  [value, value, value],
  (current, a, b) => sameText(replace(replace(current, a), b), b),
)

law(
  'append-ignores-batching',
  'RED-4',
  'Appending two lists one after the other equals appending their concatenation.',
  [list, list, list],
  (current, a, b) => sameText(append(append(current, a), b), append(current, [...a, ...b])),
)

law(
  'merge-is-associative',
  'RED-3',
  'Merging two objects one after the other equals merging their merge, key order included.',
  [object, object, object],
  (current, a, b) => sameText(merge(merge(current, a), b), merge(current, merge(a, b))),
)

law('merge-is-idempotent', 'RED-3', 'Merging an object twice equals merging it once.', [object, object], (current, a) =>
  sameText(merge(merge(current, a), a), merge(current, a)),
)

law(
  'disjoint-merges-commute',
  'RED-3',
  'Objects with no key in common can be merged in either order.',
  [object, object, object],
  (current, a, other) => {
    const b = Object.fromEntries(Object.entries(other).filter(([key]) => !Object.hasOwn(a, key)))
    return equal(merge(merge(current, a), b), merge(merge(current, b), a))
  },
)

law(
  'integer-add-commutes',
  'RED-2',
  'Small integers can be added in any order and any batches.',
  [integer, integer, integer],
  (current, a, b) =>
    add(add(current, a), b) === add(add(current, b), a) && add(add(current, a), b) === add(current, add(a, b)),
)

counterexample(
  'floating-add-does-not-commute',
  'RED-2 COMMIT-2',
  'Adding 0.2 and then 0.1 to 0.3 gives 0.6; in the other order, 0.6000000000000001.',
  () => add(add(0.3, 0.2), 0.1) === 0.6 && add(add(0.3, 0.1), 0.2) === 0.6000000000000001,
)

counterexample(
  'other-writes-do-not-commute',
  'RED-1 RED-3 RED-4 COMMIT-2',
  'The order counts when `[1]` and `[2]` are appended or replace, and when `{"a": 1}` and `{"a": 2}` are merged.',
  () =>
    [
      [append, [1], [2]],
      [replace, [1], [2]],
      [merge, { a: 1 }, { a: 2 }],
    ].every(([f, a, b]) => !equal(f(f(null, a), b), f(f(null, b), a))),
)

law(
  'reducers-keep-the-type',
  'RED-7 STATE-3',
  "A reducer gives a value of the field's type, or a fault.",
  [typedReducer, value, value],
  (field, current, write) => {
    const { error, value: result } = reduce(field, obvious.fits(field.type, current) ? current : undefined, write)
    return error ? ['TYPE_MISMATCH', 'LIMIT_EXCEEDED'].includes(error) : obvious.fits(field.type, result)
  },
  3,
)

always(
  'reducers-match-their-definition',
  'RED-1 RED-2 RED-3 RED-4 RED-7 RED-8',
  'Each reducer, on each type, gives what the obvious version does.',
  [reducers, types, boundaries, boundaries],
  (reducer, type, current, write = null) => {
    const { error, value: expected = null } = obvious.reduce({ type, reducer }, current, write)
    // A misfit of the type or the present value does not depend on the write.
    if (write !== 1 && (error === 'REDUCER_INVALID' || !obvious.fits(type, current))) return true
    return sameText(reduce({ type, reducer }, current, write), error ? { error } : { value: expected })
  },
)

about('Committing')

const FIELDS = {
  list: { type: 'list', reducer: 'append' },
  bag: { type: 'object', reducer: 'merge' },
  sum: { type: 'number', reducer: 'add' },
}
const schema = { fields: new Map(Object.entries(FIELDS)), open: true }

const writesOn = (state, writers) =>
  writers.map((writes) =>
    writes.map(({ from, wrapped, ...write }) => {
      if (!from) return structuredClone(write)
      const present = state[from] ?? null
      return { ...write, value: wrapped ? { a: present } : present }
    }),
  )

const flatten = (writers) =>
  writers.flatMap((writes, node) => writes.map((write) => ({ ...write, node: String(node) })))

law(
  'commit-matches-its-definition',
  'COMMIT-1 COMMIT-3 COMMIT-4 COMMIT-5 LIM-6',
  'A commit gives the states and faults of the obvious version, and leaves the state that it was given as it was.',
  [history, bound],
  (steps, room) => {
    let state = {}
    for (const step of steps) {
      const before = fieldTexts(state)
      const expected = obvious.commit(FIELDS, state, writesOn(state, step.writers), room ** 2)
      const { left, right } = commit(schema, state, flatten(writesOn(state, step.writers)), room ** 2)
      meets(left ? 'a commit is refused' : 'a commit is made')
      same(
        [left?.code, fieldTexts(right ?? state), fieldTexts(state)],
        [expected.error, fieldTexts(expected.state ?? state), before],
      )
      state = right ?? state
    }
  },
  { effort: 3, premises: { 'a commit is refused': 30, 'a commit is made': 50 } },
)

/** Fields that are large enough to be grown in place, the list also across a pause. */
const LARGE = [
  { key: 'list', value: Array.from({ length: 300 }, (_, index) => index % 10) },
  { key: 'bag', value: { text: 'x'.repeat(130) } },
]

law(
  'working-copy-equals-commit',
  'COMMIT-1 COMMIT-3 LIM-6 REQ-11',
  'Committing to a working copy, whose values grow in place, gives the states and faults of `commit`, wherever the frame pauses. No earlier snapshot changes.',
  [history, bound],
  (steps, room) => {
    const maxSize = 620 + room ** 2
    const shown = []
    let plain = commit(schema, {}, LARGE).right
    let working = plain
    for (const step of steps) {
      const { list } = working
      const expected = commit(schema, plain, flatten(writesOn(plain, step.writers)), maxSize)
      const found = commitInPlace(schema, working, flatten(writesOn(working, step.writers)), maxSize)
      meets('a list grows in place', found.right?.list === list && list?.length > plain.list?.length)
      plain = expected.right ?? plain
      working = found.right ?? working
      same([found.left, JSON.stringify(working)], [expected.left, JSON.stringify(plain)])
      if (step.shown) shown.push([suspend(working), plain])
      working = step.shown ? takeBackWorkingCopy(shown.at(-1)[0]) : toWorkingCopy(working)
    }
    for (const [snapshot, then] of shown)
      same([JSON.stringify(snapshot), freezeAndMeasure(snapshot).size], [JSON.stringify(then), obvious.sizeOf(then)])
  },
  { effort: 5, premises: { 'a list grows in place': 5 } },
)
