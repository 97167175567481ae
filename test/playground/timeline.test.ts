import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { load, orThrow, simulate } from '../../src/api/index.js'
import { answerCase } from '../../src/conformance/evaluate-case.js'
import { buildCase } from '../../src/playground/model/case.js'
import { diffStates } from '../../src/playground/model/changes.js'
import { parse } from '../../src/playground/model/draft.js'
import { highlightRun } from '../../src/playground/model/highlights.js'
import { buildOutline } from '../../src/playground/model/outline.js'
import * as T from '../../src/playground/model/timeline.js'

function drive(timeline, responder) {
  const next = T.stepForward(timeline, responder)
  return next ? drive(next, responder) : timeline
}

const started = (workflow, input = {}) => drive(orThrow(T.startTimeline(orThrow(load(workflow)), input)))
const reply = (timeline, answer, index = 0) =>
  drive(orThrow(T.answer(timeline, { [timeline.now.run.pending[index].id]: answer })))

const folder = new URL('../../spec/examples/', import.meta.url)
const read = (name) => parse(name, readFileSync(new URL(name, folder), 'utf8')).value

test.each(readdirSync(folder).filter((name) => /^[^.]+\.(json|yaml)$/.test(name)))(
  '%s plays as it simulates, and saves as a case that passes',
  (name) => {
    const [workflow, input, answers] = [
      name,
      name.replace(/\w+$/, 'input.json'),
      name.replace(/\w+$/, 'answers.json'),
    ].map(read)
    const first = started(workflow, input)
    const played = drive(first, T.createScriptResponder(first.program, new Map(Object.entries(answers))))
    expect(played.now.run.state).toEqual(simulate(first.program, input, answers).run.state)
    const { text, faithful } = buildCase(name, played, workflow)
    expect(faithful).toBe(true)
    expect(answerCase(JSON.parse(text))).toEqual(JSON.parse(text).expect)
  },
)

const cached = {
  stepfold: 1,
  nodes: [
    { id: 'ask', type: 'llm', prompt: 'Hi', cache_ttl: 60, output_key: 'said', next: 'again' },
    { id: 'again', type: 'loop', state_key: 'never', max_steps: 1, next: { continue: 'ask', exit: [], exhausted: [] } },
  ],
}

test('going back forgets the later answers and what they put in the cache', () => {
  const waiting = started(cached)
  const first = reply(waiting, { ok: 'one' })
  expect(first.now.run).toMatchObject({ status: 'done', state: { said: 'one' } })
  const back = drive(T.goTo(first, 0))
  expect(back.now.run.pending).toMatchObject([{ kind: 'llm' }])
  expect([...T.suggestions(T.goTo(first, waiting.cursor), new Map()).values()]).toContainEqual({ ok: 'one' })
  expect(reply(back, { ok: 'two' }).now.run).toMatchObject({ status: 'done', state: { said: 'two' } })
})

const mapped = {
  stepfold: 1,
  nodes: [
    {
      id: 'each',
      type: 'map',
      over: 'items',
      result: '{{llm_response}}',
      workflow: { nodes: [{ id: 'ask', type: 'llm', prompt: '{{item}}' }] },
    },
  ],
}

test("a case lists answers in the requests' order, whatever order they were given in", () => {
  const half = reply(started(mapped, { items: ['a', 'b'] }), { ok: 'B' }, 1)
  expect(buildCase('half', half, mapped).faithful).toBe(false)
  const saved = JSON.parse(buildCase('whole', reply(half, { ok: 'A' }), mapped).text)
  expect(saved.answers).toEqual({ 'each/ask': [{ ok: 'A' }, { ok: 'B' }] })
  expect(saved.expect.state.map_results).toEqual(['A', 'B'])
})

test('the marks tell who is active, who waits and who failed', () => {
  const waiting = started(mapped, { items: ['a'] })
  const marks = (timeline) => Object.fromEntries(highlightRun(buildOutline(waiting.program.graph), timeline).nodes)
  expect(marks(waiting)).toEqual({ each: 'active', 'each/ask': 'waiting' })
  expect(marks(reply(waiting, { fail: 'no' }))).toEqual({ 'each/ask': 'failed' })
  expect(marks(reply(waiting, { ok: 'A' }))).toEqual({ each: 'visited', 'each/ask': 'visited' })
})

test('a field that becomes null has changed', () => {
  expect(diffStates({ a: [1] }, { a: [1], b: null })).toEqual([{ key: 'b', before: undefined, after: null }])
})
