import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { begin, load, orThrow, reopen, resume, simulate, start, step } from '../../../src/api/index.js'
import { readWorkflow } from '../../../src/dialects/superstep/document.js'
import { buildLayout } from '../../../src/dialects/superstep/layout.js'
import { stepLimit } from '../../../src/dialects/superstep/limit.js'
import { instantHost } from '../../../src/explore/script.js'
import { canonical } from '../../../src/value/json.js'
import { condition, each, flow, human, llm, oks, retriever, run } from './workflows.js'

const beside = (more = {}) =>
  flow('v out hits:list', 'start>a>end start>h>end start>r>end', {
    a: llm('out'),
    h: human('v'),
    r: retriever('hits', more),
  })

describe('a Retriever beside a Human', () => {
  test('asks once while the person has not answered', () =>
    expect(run(beside(), {}, { a: oks('x'), r: oks([1], [2]) })).toMatchObject({
      waiting: ['h'],
      state: {},
      visits: { start: 1 },
      requests: { a: [''], r: [''] },
    }))
  test.each([{}, { cache_ttl: 60 }])('alone asks again afterwards, with %j', (more) => {
    const { state, visits, requests } = run(beside(more), {}, { a: oks('x'), h: oks('y'), r: oks([1], [2]) })
    expect(state).toEqual({ out: 'x', v: 'y', hits: [2] })
    expect(visits).toEqual({ start: 1, a: 1, h: 1, r: 1, end: 1 })
    expect(requests).toEqual({ a: [''], h: ['?'], r: ['', ''] })
  })
  test('a failure names the node, and reopening renews only its request', () => {
    const failed = run(beside(), {}, { a: [{ fail: 'down' }], h: oks('y'), r: oks([1]) })
    expect(failed.fault).toMatchObject({ code: 'EFFECT_FAILED', node: 'a' })
    const again = orThrow(reopen(orThrow(load(beside())), JSON.parse(canonical(failed.run))))
    expect(again.pending.map(({ node }) => node)).toEqual(['a'])
  })
})

test('all the nodes of a superstep that fails make their requests', () => {
  const document = flow('v out', 'start>c-yes>end start>z>end', { c: condition('v'), z: llm('out') })
  expect(run(document, {}, { z: oks('x') })).toMatchObject({ error: 'NO_ROUTE', state: {}, requests: { z: [''] } })
})

test('a Join that was beside a Human takes marks again after the next pause', () => {
  const nodes = {
    top: llm('l'),
    a: llm('l'),
    b: llm('l'),
    p: llm('l'),
    q: llm('l'),
    h1: human('l'),
    h2: human('v'),
    c: condition('v'),
  }
  const edges = 'start>top>a>join>h2>c-again>top top>b>join c-stop>end start>p>q>h1>end'
  const answers = {
    ...Object.fromEntries(Object.keys(nodes).map((id) => [id, oks('x', 'x')])),
    h2: oks('again', 'stop'),
  }
  expect(run(flow('v l:list:append', edges, nodes), {}, answers).visits.join).toBe(2)
})

describe('the step limit', () => {
  const committed = (edges, nodes) =>
    run(flow('l:list x y v', `${edges} spin-default>spin-stop>end`, { ...nodes, spin: condition('v') })).run.steps

  test('counts a nested For each as its own raise', () => {
    const nodes = { outer: each('l', 'x', { max_items: 2 }), inner: each('l', 'y', { max_items: 3 }), a: llm('v') }
    const inner = 3 * (1 + 1) + 1
    const outer = 2 * (inner + 1 + 1) + 1
    expect(committed('start>outer-each>inner-each>a>inner-done>outer-done>spin', nodes)).toBe(25 + inner + outer)
  })
  test('rises by 100,000 at most, however deep the loops nest', () => {
    const ids = Array.from({ length: 500 }, (_, index) => `f${index}`)
    const edges = `start>${ids.join('-each>')}-each>a>${ids.toReversed().join('-done>')}-done>end`
    const document = flow('', edges, Object.fromEntries(ids.map((id) => [id, each('l', 'x')])))
    const ignore = () => {}
    expect(stepLimit(buildLayout(readWorkflow(document, undefined, ignore), ignore))).toBe(100_025)
  })
})

describe('over the recorded runs', () => {
  const cases = readFileSync(new URL('../../../spec/cases/superstep/run.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ expect }) => expect.error !== 'WORKFLOW_INVALID')
    .map((given) => ({ ...given, program: orThrow(load(given.workflow, { workflows: given.workflows })) }))

  /** Answers in the same rounds as `simulate`, through `goOn`. */
  function drive({ answers = {} }, first, goOn) {
    const [left, instant] = [structuredClone(answers), instantHost()]
    const by = (requests, answerOf) =>
      requests.map((asked) => [asked.id, answerOf(asked)]).filter(([, answer]) => answer)
    for (let run = first; ;) {
      const waiting = run.status === 'waiting' ? run.pending : []
      const settled = by(waiting, instant)
      const given = settled.length > 0 ? settled : by(waiting, ({ node }) => left[node]?.shift())
      if (given.length === 0 && run.status !== 'running') return run
      run = goOn(run, Object.fromEntries(given))
    }
  }
  const expected = ({ program, input, answers }) => simulate(program, input, answers).run

  test('a run that is saved as JSON after every step ends as one that never stopped', () => {
    for (const given of cases) {
      const { program, input, id } = given
      const goOn = (run, answers) => orThrow(step(program, JSON.parse(JSON.stringify(run)), answers)).run
      expect(drive(given, orThrow(begin(program, input)), goOn), id).toEqual(expected(given))
    }
  })

  test('a run resumes after its keys were reordered', () => {
    for (const given of cases) {
      const { program, input, id } = given
      const goOn = (run, answers) => orThrow(resume(program, JSON.parse(canonical(run)), answers))
      const { status, state, steps } = drive(given, orThrow(start(program, input)), goOn)
      expect(expected(given), id).toMatchObject({ status, state, steps })
    }
  })

  test('reopening asks again where a request failed, and otherwise fails alike', () => {
    for (const given of cases.filter(({ expect }) => expect.status === 'failed')) {
      const failed = expected(given)
      const again = orThrow(reopen(given.program, JSON.parse(canonical(failed))))
      const asked = ['EFFECT_FAILED', 'OUTPUT_INVALID'].includes(failed.fault.code)
      if (asked) expect(again.pending[0].node, given.id).toBe(failed.fault.node)
      else expect(again.fault, given.id).toEqual(failed.fault)
    }
  })
})
