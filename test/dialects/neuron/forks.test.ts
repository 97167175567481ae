import { expect, test } from 'vitest'
import { explore } from '../../../src/explore/explore.js'
import { agent, chain, graph, oks, programOf, run, set } from './graphs.js'

const forked = (nodes, edges) => graph({ f: ['fork'], j: ['join'], ...nodes }, `start>f>j>stop ${edges}`)
const endless = { l: ['loop', { max_steps: 5000, state_key: 'never' }], s: set('x') }

test('the first branch that failed gives the code, after all have run', () => {
  const document = forked({ a: ['llm'], b: set('b', '{{var.KEY}}'), c: set('c') }, 'f.a>a>j f.b>b>j f.c>c>j')
  const { error, visits, state } = run(document, {}, { a: [{ fail: 'down' }] })
  expect([error, visits, state]).toEqual(['EFFECT_FAILED', { c: 1 }, { input: '' }])
})

test('a branch that writes null has null as its result', () =>
  expect(run(forked({ a: set('a', null) }, 'f.a>a>j')).state.parallel_results).toEqual({ a: null }))

test("an agent before the fork keeps its hidden key out of the branch's result", () => {
  const document = graph(
    { g: agent(), f: ['fork'], a: agent({ output_key: 'a' }), j: ['join'] },
    'start>g>f>j>stop f.a>a>j',
  )
  expect(run(document, {}, { g: oks('1'), a: oks('2') }).state.parallel_results).toEqual({ a: '2' })
})

test("a loop's count in a branch goes on when the fork comes round again", () => {
  const document = graph(
    { o: ['loop', { state_key: 'never' }], f: ['fork'], l: ['loop', { max_steps: 2, operator: 'empty' }], j: ['join'] },
    'start>o.continue>f>j>o.exit>stop f.a>l.exit>j',
  )
  const { fault, state } = run(document)
  expect([fault.code, fault.node, state.__loop_iterations]).toEqual(['MAX_LOOP_ITERATIONS', 'l', { o: 3 }])
  expect(state.parallel_results).toEqual({ a: 2 })
})

test('a branch runs 1000 nodes at most', () => {
  const { error, visits } = run(forked(endless, 'f.a>l.continue>s>l.exit>j'))
  expect([error, visits]).toEqual(['MAX_STEPS', { l: 500, s: 500 }])
})

test('after a person in a branch, the main path has the limit too', () => {
  const document = graph(
    { f: ['fork'], h: ['human'], j: ['join'], ...endless },
    'start>f>j>l.continue>s>l.exit>stop f.a>h>j',
  )
  expect(run(document, {}, { h: oks('go') })).toMatchObject({
    error: 'MAX_STEPS',
    visits: { f: 1, j: 1, l: 499, s: 499 },
  })
})

test('each pause begins a new stretch', () => {
  const document = graph(
    { l: ['loop', { max_steps: 600, state_key: 'never' }], h: ['human'] },
    'start>l.continue>h>l.exit>stop',
  )
  expect(run(document, {}, { h: oks(...Array(600).fill('on')) }).error).toBe('MAX_LOOP_ITERATIONS')
})

test('an empty reply asks again, and restarts the other paused branches', () => {
  const document = forked({ h: ['human'], d: ['llm'], k: ['human', { output_key: 'k' }] }, 'f.a>h>j f.b>d>k>j')
  const { requests, waiting } = run(document, {}, { h: oks('', 'yes'), d: oks('1', '2', '3') })
  expect([requests.h.length, requests.d.length, waiting]).toEqual([2, 3, ['k']])
})

test('two people in one branch are asked in turn, and only the last reply is kept', () => {
  const document = forked(
    { h: ['human', { output_key: 'a' }], k: ['human', { prompt: '{{a}}?', output_key: 'b' }] },
    'f.x>h>k>j',
  )
  const { state, requests } = run(document, {}, { h: oks('1'), k: oks('2') })
  expect([state, requests.k]).toEqual([{ input: '', b: '2', parallel_results: { x: '2' } }, ['1?']])
})

test('a person in a nested fork is asked', () => {
  const document = forked({ g: ['fork'], h: ['human'], k: ['join', { output_key: 'inner' }] }, 'f.a>g>k>j g.b>h>k')
  expect(run(document, {}, { h: oks('yes') }).state.inner).toEqual({ b: 'yes' })
})

test("a person in a child's branch fails the parent once the other branches have run", () => {
  const workflows = { 2: forked({ h: ['human'], s: set('a') }, 'f.a>h>j f.b>s>j') }
  const { fault, visits, requests } = run(chain({ c: ['run_workflow', { workflow_id: 2 }] }), {}, {}, { workflows })
  expect([fault.node, visits, requests]).toEqual(['c/h', { 'c/s': 1 }, {}])
})

test('forks add no depth to children', () => {
  const calling = (id) => forked({ c: ['run_workflow', { workflow_id: id }] }, 'f.a>c>j')
  const workflows = { 2: calling(3), 3: calling(4), 4: chain({}) }
  expect(run(calling(2), {}, {}, { workflows }).visits['c/c/c/stop']).toBe(1)
})

test('explore finds the routes through a fork', () => {
  const nodes = { h: ['human'], c: ['condition', { state_key: 'llm_response', operator: 'equals', value: 'yes' }] }
  const document = forked({ ...nodes, s: set('ok'), a: ['llm'] }, 'f.a>a>c.true>s>j c.false>j f.b>h>j')
  const { routes, unreached, untaken } = explore(programOf(document))
  expect([routes.length > 1, unreached, untaken]).toEqual([true, [], []])
})
