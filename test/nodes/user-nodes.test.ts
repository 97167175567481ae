// The user's own code: node types, predicates and filters.
import { describe, expect, test } from 'vitest'
import {
  andThen,
  asking,
  check,
  compileTemplate,
  defineNode,
  done,
  fail,
  orThrow,
  readAll,
  render,
  settings,
} from '../../src/api/index.js'
import { appended, codeOf, doc, played, set } from '../workflows.js'

describe('a node type', () => {
  const nodes = {
    sms: defineNode({
      settings: settings.shape({ text: settings.text }, {}),
      effect: 'asks',
      output: () => 'receipt',
      compile: ({ text }, context) => asking({ kind: 'sms', payload: readAll({ text: context.text(text, ['text']) }) }),
    }),
    parity: defineNode({
      settings: settings.shape({ of: settings.text }, {}),
      labels: () => ['even', 'odd'],
      compile: ({ of }, context) => ({
        run: andThen(context.path(of, ['of']), (n) => done({ label: n % 2 ? 'odd' : 'even' })),
      }),
    }),
  }

  test('that is an effect gets the shared settings', () => {
    const result = played(
      [{ id: 's', type: 'sms', text: 'Hi {{who}}', retry: true, timeout: 5 }],
      {},
      { who: 'Ada' },
      { s: [{ fail: 'x' }, { ok: 'sent' }] },
      { nodes },
    )
    expect(result).toMatchObject({
      state: { receipt: 'sent' },
      payloads: { s: Array(2).fill({ text: 'Hi Ada', timeout: 5 }) },
    })
  })

  test('has its labels, settings, references and writes checked', () => {
    expect(
      played(
        [{ id: 'p', type: 'parity', of: 'n', next: { even: [], odd: 'o' } }, set('o', { odd: true })],
        {},
        { n: 3 },
        {},
        { nodes },
      ).state.odd,
    ).toBe(true)
    const faulty = doc(
      [
        { id: 'p', type: 'parity', of: 'm', off: 1, next: { even: 's' } },
        { id: 's', type: 'sms', text: '' },
      ],
      { state: { n: {} } },
    )
    expect(
      check(faulty, { nodes })
        .map(({ code }) => code)
        .sort(),
    ).toEqual(['CHOICE_UNWIRED', 'FIELD_UNKNOWN', 'NODE_INVALID', 'TEMPLATE_REF_INVALID'])
  })

  const running = (run) =>
    played(
      [set('s', { l: 1 }, 'c'), { id: 'c', type: 'custom', next: 't' }, set('t', { l: 2 })],
      { state: { l: appended, x: {} } },
      {},
      {},
      { nodes: { custom: defineNode({ settings: settings.shape({}, {}), compile: () => ({ run }) }) } },
    )

  test.each([
    ['throws', () => JSON.parse(''), 'EFFECT_FAILED'],
    ['changes the state', ({ state }) => state.l.push(9), 'EFFECT_FAILED'],
    ['is async', async () => done(), 'NODE_INVALID'],
    ['writes NaN', () => done({ writes: [{ key: 'x', value: NaN }] }), 'TYPE_MISMATCH'],
    ['writes a reserved key', () => done({ writes: [{ key: '__loop_iterations', value: {} }] }), 'FIELD_UNKNOWN'],
    ['takes a label that it has not', () => done({ label: 'x' }), 'NO_ROUTE'],
    ['fails', () => fail('MINE', 'no'), 'MINE'],
  ])('that %s fails the run and harms nothing', (_, run, code) => {
    expect(running(run)).toMatchObject({ fault: { code, node: 'c' }, state: { l: [1] } })
  })

  test('keeps its own objects, and a snapshot that it kept never changes', () => {
    const mine = { n: 1 }
    let kept
    const { state } = running((snapshot) => ((kept = snapshot.state), done({ writes: [{ key: 'x', value: mine }] })))
    mine.n = 2
    expect([state, kept]).toEqual([{ l: [1, 2], x: { n: 1 } }, { l: [1] }])
  })
})

test.each([
  [() => JSON.parse(''), 'EFFECT_FAILED'],
  [(state) => (state.x = 1), 'EFFECT_FAILED'],
  [() => 'A', 'CHOICE_INVALID'],
  [() => undefined, 'CHOICE_INVALID'],
])('the predicate %s is %s', (p, code) => {
  expect(
    played(
      [{ id: 'r', type: 'route', predicate: 'p', choices: ['a'], next: { a: [] } }],
      {},
      {},
      {},
      { predicates: { p } },
    ).error,
  ).toBe(code)
})

describe('a filter', () => {
  const filters = {
    repeat: (value, times) => String(value).repeat(times),
    upper: () => 'mine',
    sort: (list) => list.sort(),
    nothing: () => undefined,
    nan: () => NaN,
  }
  const rendering = (source, state = {}) => render(orThrow(compileTemplate(source, { filters })), state)

  test('gets its arguments, and hides a built-in one', () => {
    expect(
      orThrow(rendering('{{a | repeat(2)}} {{a | upper}} {{none | repeat(1)}} [{{a | nothing}}]', { a: 'x' })),
    ).toBe('xx mine null []')
  })

  test('that throws or gives what is not JSON is a fault', () => {
    expect([codeOf(rendering('{{a | sort}}')), codeOf(rendering('{{a | nan}}'))]).toEqual([
      'EFFECT_FAILED',
      'TYPE_MISMATCH',
    ])
  })

  test("cannot change a run's state", () => {
    const result = played(
      [set('a', { l: [2, 1] }, 'b'), set('b', { x: '{{l | sort}}' })],
      { state: { l: appended, x: {} } },
      {},
      {},
      { filters },
    )
    expect(result).toMatchObject({ error: 'EFFECT_FAILED', state: { l: [2, 1] } })
  })
})
