import { describe, expect, test } from 'vitest'
import { check, load, toMermaid } from '../../src/api/index.js'
import { appended, doc, llm, set } from '../workflows.js'

const join = (id, next = []) => ({ id, type: 'join', next })
const when = (id, rule, yes, no) => ({ id, type: 'condition', ...rule, next: { true: yes, false: no } })
const loop = (id, rule, next) => ({ id, type: 'loop', ...rule, next })
const says = (id, reply) => ({ id, type: 'stop', reply })
const rule = (state_key, operator, value?) => ({ state_key, operator, value })
const call = (workflow, more) => ({ id: 'call', type: 'call', workflow: { nodes: workflow }, ...more })
const range = (count) => Array.from({ length: count }, (_, index) => index)

const codes = (nodes, more?, options?) => check(doc(nodes, more), options).map(({ code }) => code)
const messages = (nodes, more?) => check(doc(nodes, more)).map(({ message }) => message)

describe('an ordinary workflow has no finding', () => {
  const review = llm('review', { prompt: '{{draft}}', next: 'again' })
  const draft = llm('draft', { prompt: 'Mend {{draft}} by {{review}}', next: 'review' })
  const again = (next) => loop('again', rule('review', 'contains', 'OK'), { continue: 'draft', ...next })
  const maybe = [when('c', {}, 'x', 'guard'), llm('x', { next: 'guard' })]

  test.each([
    ["a loop that reads last pass's feedback", [draft, review, again({ exit: 'end' }), says('end', '{{draft}}')]],
    ['the same, tested first', [again({ exit: 'end', exhausted: 'end' }), draft, review, says('end', '{{draft}}')]],
    [
      'a cursor that is null at first',
      [
        { id: 'page', type: 'tool', name: 't', arguments: '{{tool_result.next}}', next: 'l' },
        loop('l', {}, { continue: 'page', exit: [] }),
      ],
    ],
    ['a read behind "not_empty"', [...maybe, when('guard', rule('x', 'not_empty'), 'end', []), says('end', '{{x}}')]],
    [
      'a write only if it is "empty"',
      [...maybe, when('guard', rule('x', 'empty'), 'fill', 'end'), set('fill', { x: 1 }, 'end'), says('end', '{{x}}')],
    ],
    [
      'a rule beside "not_empty"',
      [...maybe, when('guard', { rules: [rule('x', 'not_empty'), rule('x', 'gt', 3)] }, [], [])],
    ],
    [
      'a fallback that writes the same field',
      [llm('a', { next: 'end', on_error: 'b' }), set('b', { a: '' }, 'end'), says('end', '{{a}}')],
    ],
    [
      'a join of nested branches',
      [
        join('f', ['a', 'g']),
        join('g', ['b', 'c']),
        ...['a', 'b', 'c'].map((id) => llm(id, { next: 'end' })),
        says('end', '{{a}}{{b}}{{c}}'),
      ],
    ],
    [
      'a branch that writes or fails the run',
      [
        join('f', ['a', 'b']),
        llm('a', { next: 'end', on_error: 'no' }),
        { id: 'no', type: 'stop', fail: '!' },
        llm('b', { next: 'end' }),
        says('end', '{{a}}'),
      ],
    ],
    [
      'a notice sent on each pass',
      [loop('l', {}, { continue: ['work', 'tell'], exit: [] }), llm('work', { next: 'l' }), llm('tell')],
    ],
    [
      'a child that has its result or fails',
      [call([when('c', {}, 'x', 'no'), llm('x'), { id: 'no', type: 'stop', fail: '!' }], { result: '{{x}}' })],
    ],
    ["a child's parallel results", [call([join('f', ['a', 'b']), llm('a'), llm('b')], { result: ['{{a}}', '{{b}}'] })]],
    ['a child whose input is a reference', [call([set('a', { x: '{{x}}' })], { input: '{{given}}' })]],
    ['a child that rewrites its item', [call([set('a', { item: '{{item | trim}}' })], { type: 'map', over: 'list' })]],
    ["a model's text compared with a number", [llm('a', { next: 'c' }), when('c', rule('a', 'gt', 5), [], [])]],
    ['a flag of the input that is cleared', [when('c', rule('flag', 'not_empty'), 'a', []), set('a', { flag: null })]],
  ])('%s', (_, nodes) => expect(messages(nodes)).toEqual([]))
})

describe('a finding tells its cause', () => {
  test('the two writers, and where they parted', () => {
    const nodes = [when('c', {}, ['a', 'p'], []), set('a', { x: 1 }), join('p', 'b'), set('b', { x: 2 })]
    expect(check(doc(nodes))).toEqual([
      {
        code: 'WRITE_CONFLICT',
        severity: 'error',
        message: expect.stringContaining(
          '"a" and "b" both write "x", on parallel branches from the label "true" of "c".',
        ),
        node: 'b',
        path: ['nodes', 3, 'set', 'x'],
      },
    ])
  })

  test('the path on which a field is unset', () => {
    const nodes = [
      join('s', 'c'),
      when('c', {}, 'x', 'p'),
      llm('x', { next: 'end' }),
      join('p', 'end'),
      says('end', 'So: {{x}}'),
    ]
    expect(check(doc(nodes))).toMatchObject([
      { message: expect.stringContaining('the path "c" (takes "false") → "p" → "end".'), span: { start: 4, end: 9 } },
    ])
  })

  test('the choice on one of several branches', () => {
    const nodes = [
      join('f', ['end', 'p']),
      join('p', 'c'),
      when('c', {}, 'x', 'end'),
      llm('x', { next: 'end' }),
      says('end', '{{x}}'),
    ]
    expect(messages(nodes)).toEqual([expect.stringContaining('the path "c" (takes "false") → "end".')])
  })

  test('a loop that may be left at once, and an arm inside a loop', () => {
    expect(
      codes([loop('l', {}, { continue: 'x', exit: 'end' }), llm('x', { next: 'l' }), says('end', '{{x}}')]),
    ).toEqual(['READ_MAYBE_UNSET'])
    const body = [when('c', {}, 'x', 'r'), llm('x', { next: 'r' }), llm('r', { prompt: '{{x}}', next: 'l' })]
    expect(codes([...body, loop('l', {}, { continue: 'c', exit: [] })])).toEqual(['READ_MAYBE_UNSET'])
  })

  test("a predicate's reads", () => {
    const nodes = [
      { id: 'r', type: 'route', predicate: 'p', reads: ['x'], choices: ['go'], next: { go: 'x' } },
      llm('x'),
    ]
    expect(codes(nodes, {}, { predicates: { p: () => 'go' } })).toEqual(['READ_BEFORE_WRITE'])
  })

  const schema = { type: 'object', properties: { tier: { enum: ['gold', 'iron'] }, n: { type: 'integer' } } }
  test.each([
    [llm('a', { schema, next: 'c' }), rule('a.tier', 'equals', 'Gold'), 'Did you mean "gold"?'],
    [llm('a', { schema, next: 'c' }), rule('a.n', 'contains', 1), '"a.n" is a whole number'],
    [llm('a', { next: 'c' }), rule('a.tier', 'equals', 'gold'), 'Text is never parsed'],
    [llm('a', { next: 'c' }), { ...rule('a', 'equals', 7), strict: true }, '"a" is text'],
    [llm('a', { next: 'c' }), rule('a', 'lt', 'today'), 'compares numbers or ISO dates'],
  ])('a rule that cannot hold: %#', (writer, tested, cause) =>
    expect(messages([writer, when('c', tested, [], [])])).toEqual([expect.stringContaining(cause)]),
  )

  test.each([
    [{ type: 'number' }, ' {{n}}', true],
    [{ type: 'integer' }, 1.5, true],
    [{ reducer: 'merge' }, ['{{n}}'], true],
    [{ type: 'string' }, '{{n}}', true],
    [{ type: 'string' }, '{{n | json}}', false],
    [{ type: 'integer' }, '{{n}}', false],
    [{ type: 'number' }, null, false],
    [appended, 'one item', false],
  ])('a write to %j of %j is a misfit: %s', (x, value, misfit) =>
    expect(codes([set('a', { x: value })], { state: { x, n: { type: 'number' } } })).toEqual(
      misfit ? ['TYPE_MISMATCH'] : [],
    ),
  )

  test("but not of a filter that is the user's own", () =>
    expect(
      codes(
        [set('a', { n: '{{n | trim}}' })],
        { state: { n: { type: 'number', default: 0 } } },
        { filters: { trim: Number } },
      ),
    ).toEqual([]))
})

describe('beside errors of structure', () => {
  test('what is sure is found too, all in the order of the document', () => {
    const nodes = [set('r', { y: '{{x}}' }, ['a', 'b']), set('a', { x: '{{y | nope}}' }), set('b', { x: 2 }, 'gone')]
    expect(codes(nodes)).toEqual(['READ_BEFORE_WRITE', 'TEMPLATE_REF_INVALID', 'WRITE_CONFLICT', 'EDGE_INVALID'])
  })

  test.each([
    ['EDGE_INVALID', [llm('a', { next: 'bb' }), llm('b', { prompt: '{{a}}' })]],
    ['EDGE_INVALID', [when('c', {}, 'a', 'b'), llm('a', { next: 'bb' }), llm('b', { prompt: '{{a}}' })]],
    ['NODE_INVALID', [llm('a', { nxt: 'b' }), llm('b')]],
    ['NODE_INVALID', [llm('a', { type: 'lmm', next: 'b' }), set('b', { a: '{{a}}' })]],
    ['NODE_INVALID', [join('f', ['a', 'b']), { id: 'a', type: 'llm', ouput_key: 'x' }, { id: 'b', type: 'llm' }]],
    [
      'REDUCER_INVALID',
      [join('f', ['a', 'b']), set('a', { x: 1 }), set('b', { x: '{{x}}' })],
      { state: { x: { reducer: 'apend' } } },
    ],
  ])('%s has no sequel (%#)', (code, nodes, more) => expect(codes(nodes, more)).toEqual([code]))
})

describe('at size', () => {
  const fan = (keyOf) => [
    join(
      'f',
      range(600).map((i) => `w${i}`),
    ),
    ...range(600).map((i) => set(`w${i}`, { [keyOf(i)]: 1 }, 'j')),
  ]

  test('the one conflict of a wide fan-out is found', () =>
    expect(messages([...fan((i) => `k${Math.min(i, 598)}`), join('j')])).toEqual([
      expect.stringMatching(/^"w598" and "w599"/),
    ]))

  test('and none in one that is the body of a loop, and whose fields the join rewrites', () => {
    const [start, ...workers] = fan((i) => `k${i}`)
    const clear = set('j', Object.fromEntries(range(600).map((i) => [`k${i}`, 0])), 'l')
    expect(messages([start, ...workers, clear, loop('l', {}, { continue: start.next, exit: [] })])).toEqual([])
  })

  test('findings of one kind are bounded, and say so', () => {
    const all = messages([...fan(() => 'x'), join('j')])
    expect([all.length, all.at(-1)]).toEqual([50, expect.stringContaining('more of this kind')])
  })

  test('a long chain does not overflow the stack', () => {
    const chain = range(8000).map((i) => join(`n${i}`, `n${i + 1}`))
    const nodes = [when('c', {}, ['x', 'n0'], 'n0'), llm('x', { next: 'n0' }), ...chain, set('n8000', { x: '{{x}}' })]
    expect(codes(nodes)).toEqual(['READ_MAYBE_UNSET'])
  })
})

describe('a slip in a reference', () => {
  test('braces around a path are named', () => {
    expect(messages([when('c', { state_key: '{{state.a}}' }, [], [])])).toEqual([
      expect.stringContaining('Write a path without "{{" and "}}".'),
    ])
  })

  test('a field that only a default names is said to be that', () => {
    const told = (rule) => messages([when('c', rule, [], [])], { state: {} })[0]
    for (const rule of [{}, { rules: [{}] }]) expect(told(rule)).toContain('It is the default state_key')
    expect(told({ state_key: 'input' })).not.toContain('default')
  })

  test('one text has a bounded number of findings', () => {
    expect(codes([says('s', '{{a | nope}}'.repeat(500))], { state: {} })).toHaveLength(100)
  })
})

test('what is no program is drawn as a fault', () => {
  for (const wrong of [undefined, load(doc([join('a')]))])
    expect(toMermaid(wrong)).toContain('fault["Expected a program')
})

test('of the fields that need no declaration, a message lists those that a node writes', () => {
  const nodes = [llm('a', { on_error: 's' }), says('s', '{{unheard}}')]
  expect(messages(nodes, { state: { a: {} } })[0]).toMatch(/Known: "a", "reply", "error_a"\.$/)
})
