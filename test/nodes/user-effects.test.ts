// Node types of the user's own, under `retry` and `cache_ttl`.
import { expect, test } from 'vitest'
import { andThen, ask, defineNode, done, fail, settings } from '../../src/api/index.js'
import { loaded, played, started } from '../workflows.js'

const twice = defineNode({
  settings: settings.shape({}, {}),
  effect: 'asks',
  output: () => 'out',
  compile(_, context) {
    const second = context.path('b', ['b'])
    return {
      run: () => ask('question', {}),
      receive(snapshot, answer, _, { first }) {
        if ('fail' in answer) return fail('EFFECT_FAILED', answer.fail)
        if (first !== undefined) return done({ result: { answer: [first, answer.ok] } })
        return andThen(second, (b) => ask('question', { b: b ?? null }, { first: answer.ok }))(snapshot)
      },
    }
  },
})
const double = defineNode({
  settings: settings.shape({}, {}),
  effect: 'computes',
  output: () => 'out',
  compile: () => ({ run: ({ state }) => done({ result: { answer: 2 * state.b } }) }),
})
const misdeclared = defineNode({
  settings: settings.shape({}, {}),
  compile: () => ({ asks: ['sms'], run: () => ask('fax', {}), receive: () => done() }),
})
const options = { nodes: { twice, double, misdeclared } }

test('another attempt remembers nothing of the last', () => {
  const a = [{ ok: 'A1' }, { fail: 'down' }, { ok: 'A2' }, { ok: 'B2' }]
  expect(played([{ id: 'a', type: 'twice', retry: true }], {}, {}, { a }, options).state.out).toEqual(['A2', 'B2'])
})

test.each(['twice', 'double'])('the cache key of %s tells apart the inputs that it reads', (type) => {
  const program = loaded([{ id: 'a', type, cache_ttl: 60 }], {}, options)
  const [one, same, other] = [1, 1, 2].map((b) => started(program, { b }).pending[0].payload.key)
  expect([one === same, one === other]).toEqual([true, false])
})

test('a request of a kind that the node does not declare is a fault, as it could not be saved', () =>
  expect(started(loaded([{ id: 'a', type: 'misdeclared' }], {}, options)).fault.code).toBe('NODE_INVALID'))
