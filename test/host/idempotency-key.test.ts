import { expect, test } from 'vitest'
import { ask, defineNode, done, settings } from '../../src/api/index.js'
import { resumeRun, startRun } from '../../src/host/index.js'
import { doc } from '../workflows.js'
import { mapOf, memoryStore, never, tool } from './stores.js'

const retry = { attempts: 2, delay: 0 }

const twice = defineNode({
  settings: settings.shape({}, {}),
  effect: 'asks',
  compile: () => ({
    run: () => ask('tool', { name: 'same' }, { asked: 1 }),
    receive: (_, answer, __, { asked }) =>
      'fail' in answer
        ? { _tag: 'Left', left: { code: 'EFFECT_FAILED', message: answer.fail } }
        : asked === 1
          ? ask('tool', { name: 'same' }, { asked: 2 })
          : done(),
  }),
})

/** The keys of each call, through two failed attempts, a reopening and a crash. */
async function keysOf(document, fails = () => true) {
  const [store, stop, keys] = [memoryStore(), new AbortController(), []]
  const options = (act) => ({
    nodes: { twice },
    handlers: { tool: (_, { idempotencyKey: key }) => (keys.push(key), fails(key) ? act() : null) },
  })
  await startRun(document, { items: [1] }, { ...options(() => Promise.reject(new Error('down'))), store, runId: 'r' })
  await resumeRun(store, { ...options(() => (stop.abort(), never())), reopen: true, signal: stop.signal })
  expect(
    (
      await resumeRun(
        store,
        options(() => null),
      )
    ).run.status,
  ).toBe('done')
  return keys
}

test.each([
  ['a node', tool('a', { retry }), 'r/a:1:1'],
  ['a cached node', tool('a', { retry, cache_ttl: 60 }), 'r/a:1:1'],
  ['a node in a map', mapOf({ retry }), 'r/each:1:1/0/work:1:1'],
  ['a retried call', { id: 'sub', type: 'call', retry, workflow: { nodes: [tool('a')] } }, 'r/sub:1:1/0/a:1:1'],
])('all attempts of %s have one key', async (_, node, key) =>
  expect(await keysOf(doc([node]))).toEqual(Array(4).fill(key)),
)

test('the requests of one visit have different keys, which each attempt uses again', async () => {
  const [first, second] = ['r/a:1:1', 'r/a:1:2']
  const keys = await keysOf(doc([{ id: 'a', type: 'twice', retry }]), (key) => key === second)
  expect(keys).toEqual([first, second, first, second, first, second, second])
})

test('each visit, item and run has its own key', async () => {
  const keys = []
  const again = {
    id: 'again',
    type: 'loop',
    max_steps: 1,
    state_key: 'items',
    operator: 'empty',
    next: { continue: 'each', exit: [], exhausted: [] },
  }
  const handlers = { tool: (_, { idempotencyKey }) => void keys.push(idempotencyKey) }
  for (const runId of ['r:1', 'r:2', undefined])
    await startRun(doc([mapOf({}, { next: 'again' }), again]), { items: [1, 1] }, { handlers, runId })
  expect([keys.length, new Set(keys).size]).toEqual([12, 12])
})
