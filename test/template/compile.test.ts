import fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { shortenTo } from '../../src/nodes/compile/budgets.js'
import { compileText, compileTree } from '../../src/template/compile.js'
import { parseTree } from '../../src/template/tree.js'
import { generate } from '../../src/template/codegen.js'
import { withUserFilters } from '../../src/template/filters/user.js'
import { nativeLanguage as language } from '../../src/template/language.js'
import { parseTemplate } from '../../src/template/parse.js'

describe.each([
  ['the evaluator', compileText],
  ['generated code', (parts, options) => compileText(parts, { ...options, generate })],
])('rendering by %s', (_, compile) => {
  const state = { a: 'x', n: null, o: { l: [1, { b: 2 }] }, long: 'word '.repeat(20) }

  test.each([
    ['"\\\n{{a}}`${a}{{a}}.', '"\\\nx`${a}x.'],
    ['{{o}} {{o.l.-1.b}} {{o.l.0}}', '{"l":[1,{"b":2}]} 2 1'],
    ['<{{n}}{{n.b}}{{missing.b}}{{a.b}}{{a.length}}{{o.l.length}}{{constructor}}>', '<>'],
    ['{{o.l | first | plus(2)}} {{a | upper}}', '3 X'],
  ])('turns %j into %j', (source, text) => expect(compile(parseTemplate(source), { language })(state).right).toBe(text))

  test("reads an object's own member by the name of a list's method, and nothing of a list", () =>
    expect(
      compile(parseTemplate('{{o.map}}<{{l.map}}{{l["0"]}}{{o.toString}}>{{o[""]}}'), { language })({
        o: { map: 1, '': 2 },
        l: [3],
      }).right,
    ).toBe('1<>2'))

  test.each([
    '{{a | fail}}',
    '{{a | fail | default(1)}}',
    '{{a | default(a | fail)}}',
    '{{a | replace("x", a | fail)}}',
    '{{o[a | fail] | default(1)}}',
    '{{o.l | each("{{item | fail}}") | length}}',
    '{{o.l | each("-{{item | fail}}") | length}}',
  ])('gives the fault of a filter in %s, and renders no further', (source) => {
    const fail = vi.fn(() => NaN)
    const own = { ...language, filters: withUserFilters(language.filters, { fail }) }
    expect(compile(parseTemplate(source + source), { language: own })(state).left.code).toBe('TYPE_MISMATCH')
    expect(fail).toHaveBeenCalledOnce()
  })

  test('cuts a text to its budget', () =>
    expect(compile(parseTemplate('{{long}}'), { language, shorten: shortenTo({ state: 5 }) })(state).right).toBe(
      'word\n\n[truncated]',
    ))
})

test.each([
  [500, true],
  [501, false],
])('code is generated for 500 references at most: %i', (count, isGenerated) => {
  const generating = vi.fn(generate)
  const fill = compileText(parseTemplate('{{a}}'.repeat(count)), { language, generate: generating })
  expect(fill({ a: 'x' }).right).toHaveLength(count)
  expect(generating.mock.results[0].value !== undefined).toBe(isGenerated)
})

test('a number prints as in JSON, also one at or next to a whole count of hundredths', () => {
  const amount = fc.integer({ min: -1000, max: 2e9 }).map((hundredths) => hundredths / 100)
  const next = amount.map((number) => number * (1 + Number.EPSILON))
  const any = fc.double({ noNaN: true, noDefaultInfinity: true })
  fc.assert(
    fc.property(fc.oneof(amount, next, any), (number) => language.print(number) === JSON.stringify(number)),
    { numRuns: 10_000 },
  )
})

describe('a value with templates in it', () => {
  const treeOf = (value) => parseTree(value, ['set'], parseTemplate)

  test('is one constant where it holds no reference', () => {
    const value = { a: ['text', 1, { b: null }] }
    expect(treeOf(value)).toEqual({ kind: 'constant', value })
  })

  test('has its escapes undone even so', () =>
    expect(compileTree(treeOf({ a: [1, '\\{{b}}'] }), { language })({}).right).toEqual({ a: [1, '{{b}}'] }))

  test('knows the place of each template', () =>
    expect(treeOf({ a: [1, '{{b}}'] }).members[0][1].items[1].at).toEqual(['set', 'a', 1]))
})

test('only a template that is one reference and nothing else is a sole reference', () =>
  expect(
    ['', 'a', '{{a}}', '{{a}} ', '{{a}}{{a}}'].filter((source) => language.soleReference(parseTemplate(source))),
  ).toEqual(['{{a}}']))

test('literal parts that follow each other make one constant', () =>
  expect(parseTree('ab', [], (source) => [...source].flatMap(parseTemplate))).toEqual({
    kind: 'constant',
    value: 'ab',
  }))

test("the `rag` budget cuts only an object's `context`, unless the path itself ends in `context`", () => {
  const found = { context: 'word '.repeat(20) }
  const rendered = (source) =>
    compileText(parseTemplate(source), { language, shorten: shortenTo({ rag: 5 }) })({
      rag_context: { a: { b: found, context: found } },
    }).right
  expect(JSON.parse(rendered('{{rag_context.a.b}}'))).toEqual({ context: 'word\n\n[truncated]' })
  expect(rendered('{{rag_context.a.context}}')).toBe('{"co\n\n[truncated]')
})
