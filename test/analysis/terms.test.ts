import { expect, test } from 'vitest'
import { acceptsType, applyCall, evaluateTerm, readsIn, resultType, STEP } from '../../src/analysis/terms.js'
import { treeTerm, UNKNOWN } from '../../src/nodes/compile/terms.js'
import { nativeLanguage as language } from '../../src/template/language.js'
import { parseTree } from '../../src/template/tree.js'

const toTerm = (inside) =>
  treeTerm(parseTree(`{{${inside}}}`, [], language.parse), { language, locals: new Set(['answer']) })
const toCall = (filter) => toTerm(`x | ${filter}`).filters[0]

test.each([
  ['a[b].c | plus(d | times(answer.n))', 'a b d'],
  ['a | each("{{item | times(b)}}{{index}}") | join(item)', 'a b item'],
  ['a[b] | default(c)', 'a? b c'],
  ['a | if(a.name, b)', 'a? a? b'],
  ['a.b | default(a.b)', 'a? a?'],
  ['a.b | default(a.c)', 'a? a'],
  ['a | if(b, a)', 'a? b a'],
  ['a | length | if(b)', 'a b'],
])('%s reads %s', (inside, reads) =>
  expect(readsIn(toTerm(inside)).map(({ path, optional }) => path[0].key + (optional ? '?' : ''))).toEqual(
    reads.split(' '),
  ),
)

test('the steps from the first computed one on are calls', () => {
  const { path, filters } = toTerm('a.b[c].0["0"]')
  expect(path).toEqual([{ key: 'a' }, { key: 'b' }])
  expect(filters.map(({ name, args: [key] }) => [name, key.value ?? key.path[0].key])).toEqual([
    [STEP, 'c'],
    [STEP, 0],
    [STEP, '0'],
  ])
})

test("an each's template is evaluated with the item among the locals", () =>
  expect(
    evaluateTerm(toCall('each("{{a | times(item) | plus(answer)}}")').body, { a: 2 }, { item: 3, answer: 1 }).right,
  ).toBe(7))

test('a call is applied to given values, unless it reads more than those', () => {
  expect(applyCall(toCall('times(n)'), 3, [4]).right).toBe(12)
  expect(applyCall(toCall('times(n)'), 3, ['4']).right).toBe(null)
  expect(applyCall(toCall('where("a", "gt", n)'), [{ a: 1 }, { a: 2 }], ['a', 'gt', 1]).right).toEqual([{ a: 2 }])
  expect(applyCall(toTerm('a[i]').filters[0], ['p', 'q'], [-1]).right).toBe('q')
  expect(applyCall(toCall('each("{{item}}")'), [1], ['{{item}}']).left).toBeDefined()
  expect(evaluateTerm(UNKNOWN, {}).left).toBeDefined()
})

test.each([
  ['length', 'any', [], 'integer'],
  ['slice(1)', 'string', ['integer'], 'string'],
  ['first', 'string', [], 'string'],
  ['first', 'list', [], 'any'],
  ['default(n)', 'integer', ['number'], 'number'],
  ['default(n)', 'string', ['number'], 'any'],
  ['if(a, b)', 'boolean', ['string', 'string'], 'string'],
  ['parse_json', 'string', [], 'any'],
  ['nope', 'string', [], 'any'],
])('%s on %s with %j gives %s', (filter, value, args, type) =>
  expect(resultType(toCall(filter), value, args)).toBe(type),
)

test('a filter accepts the types that it takes, and what is not known', () =>
  expect(['integer', 'number', 'string', 'any'].filter((type) => acceptsType(toCall('round'), type))).toEqual([
    'integer',
    'number',
    'any',
  ]))
