import { describe, expect, it } from 'vitest'
import { load, orThrow } from '../../src/api/index.js'
import { verify } from '../../src/verify/index.js'
import { verifyWith } from '../../src/verify/verify.js'
import { loaded, saved } from '../workflows.js'
import { end, rule, when } from './verified.js'

const small = { id: 'small', before: 'pay', ...rule('total', 'lte', 100) }
const gated = (threshold, invariants = [small]) =>
  loaded([when('gate', rule('total', 'lte', threshold), 'pay'), end('pay')], { invariants })
const verdicts = ({ invariants }) => invariants.map(({ verdict }) => verdict)

/** A solver that answers each script by `run`. */
const stub = (run) => async () => ({ run, close() {} })
const hanging = stub(
  (_, signal) => new Promise((resolve) => signal.addEventListener('abort', () => resolve(undefined))),
)

describe('verify', () => {
  it('takes calls at the same time', async () => {
    const results = await Promise.all([100, 1000, 99, 101].map((threshold) => verify(gated(threshold))))
    expect(results.flatMap(verdicts)).toEqual(['holds', 'broken', 'holds', 'broken'])
  })

  it('reports each of two invariants that only break together', async () => {
    expect(verdicts(await verify(gated(1000, [small, { ...small, id: 'twin' }])))).toEqual(['broken', 'broken'])
  })

  it('opens no solver for what needs none', async () => {
    const absent = () => Promise.reject(new Error('It was opened.'))
    expect(await verifyWith(absent, gated(1, []))).toEqual({ invariants: [] })
    expect(verdicts(await verifyWith(absent, gated(1, [{ id: 'once', before: 'pay', max_visits: 1 }])))).toEqual([
      'holds',
    ])
  })

  it('says that the time ran out, or that it was aborted', async () => {
    const [late] = (await verifyWith(hanging, gated(100), { timeout: 0.2 })).invariants
    expect(late).toEqual({ id: 'small', verdict: 'unknown', reason: expect.stringContaining('time limit of 0.2 s') })
    const controller = new AbortController()
    const onProgress = () => setTimeout(() => controller.abort())
    const [aborted] = (await verifyWith(hanging, gated(100), { signal: controller.signal, onProgress })).invariants
    expect(aborted.reason).toContain('aborted')
  })

  const spin = { id: 'spin', type: 'set_state', set: { n: '{{n | tick}}' } }
  it.each([
    ['a cycle', { ...spin, next: 'spin' }, 'n'],
    ['one step of a map', { id: 'all', type: 'map', over: 'list', workflow: { nodes: [spin] } }, 'map_results.0.n'],
  ])('ends a replay in the middle of %s', async (_, node, path) => {
    const controller = new AbortController()
    let ticks = 0
    function tick() {
      if (++ticks === 50) controller.abort()
      return 0
    }
    const state = {
      list: { default: Array(900).fill(0), private: true },
      n: { private: true },
      map_results: { private: true },
    }
    const invariants = [{ id: 'never-one', ...rule(path, 'not_equals', 1) }]
    const program = loaded([node], { state, invariants, limits: { max_steps: 5000 } }, { filters: { tick } })
    expect(verdicts(await verify(program, { timeout: 600, signal: controller.signal }))).toEqual(['unknown'])
    expect(ticks).toBe(50)
  })

  it('trusts no verdict that follows an error', async () => {
    const garbled = stub(async () => '(error "line 1: unexpected")\nunsat\n')
    expect(verdicts(await verifyWith(garbled, gated(100)))).toEqual(['unknown'])
  })

  it('takes more invariants, for any dialect', async () => {
    expect(verdicts(await verify(gated(100, []), { invariants: [small] }))).toEqual(['holds'])
    const nodes = [
      { id: 'start', type: 'start', data: {} },
      { id: 'stop', type: 'stop', data: {} },
    ]
    const studio = orThrow(
      load({ nodes, edges: [{ id: 'e', source: 'start', target: 'stop' }] }, { dialect: 'neuron' }),
    )
    const invariants = [
      { id: 'polite', before: 'stop', ...rule('input', 'not_equals', 'rude') },
      { id: 'once', before: 'stop', max_visits: 1 },
      { id: 'new', before: 'stop', ...rule('__steps', 'lte', 5) },
    ]
    expect((await verify(studio, { invariants })).invariants).toMatchObject([
      { verdict: 'broken', input: { input: 'rude' } },
      { verdict: 'holds' },
      { verdict: 'unknown', reason: expect.stringContaining('native') },
    ])
  })

  it.each([
    ['in a row', 'start>a a>b b>end', 'holds'],
    ['after branches of two lengths', 'start>a start>b a>b b>end', 'broken'],
    ['on a cycle', 'start>a a>b b>again again>a:more again>end:default', 'broken'],
  ])('counts the visits to a Superstep node %s', async (_, arrows, verdict) => {
    const edges = arrows.split(' ').map((id) => {
      const [source, target, label] = id.split(/[>:]/)
      return { id, source, target, label }
    })
    const nodes = [...new Set(edges.flatMap(({ source, target }) => [source, target]))].map((id) => ({
      id,
      type: { start: 'start', end: 'end', again: 'condition' }[id] ?? 'llm',
      data: { field: 'text', prompt: 'Go on.', output_field: id === 'a' ? 'draft' : 'text' },
    }))
    const state = ['draft', 'text'].map((name) => ({ name, type: 'string' }))
    const program = orThrow(load(saved({ state, nodes, edges }), { dialect: 'superstep' }))
    const invariants = [{ id: 'once', before: 'b', max_visits: 1 }]
    expect((await verify(program, { invariants })).invariants).toMatchObject([{ verdict }])
  })

  it.each([
    [{ timeout: 0 }, 'TYPE_MISMATCH'],
    [{ timeout: '5' }, 'TYPE_MISMATCH'],
    [{ invariants: small }, 'WORKFLOW_INVALID'],
    [{ invariants: [small] }, 'WORKFLOW_INVALID'],
    [{ invariants: [{ ...small, id: 'other', before: 'nowhere' }] }, 'WORKFLOW_INVALID'],
  ])('refuses %j', (options, code) => expect(verify(gated(100), options)).rejects.toMatchObject({ code }))

  it('refuses what is no program', () => expect(verify({ stepfold: 1 })).rejects.toHaveProperty('code'))
})
