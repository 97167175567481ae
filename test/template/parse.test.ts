import { expect, test } from 'vitest'
import { compileTemplate } from '../../src/api/index.js'
import { parseTemplate } from '../../src/template/parse.js'

test('each part and filter has its position', () => {
  expect(parseTemplate('a \\{{ {{ state.l.-1 | slice(1, 2) }}!')).toEqual([
    { kind: 'literal', text: 'a {{ ', start: 0, end: 6 },
    {
      kind: 'reference',
      path: [{ key: 'l' }, { key: '-1', index: -1 }],
      filters: [{ name: 'slice', args: [1, 2], start: 22, end: 33 }],
      start: 6,
      end: 36,
    },
    { kind: 'literal', text: '!', start: 36, end: 37 },
  ])
})

test('a broken reference does not hide the next', () => {
  expect(parseTemplate('{{a | {{b}} {{c d}} {{e}}').map(({ kind }) => kind)).toEqual([
    'broken',
    'literal',
    'reference',
    'literal',
    'broken',
    'literal',
    'reference',
  ])
})

test.each([
  ['{{a | uper}}', 'uper', 'Did you mean "upper"?'],
  ['{{a | truncate("3")}}', 'truncate("3")', 'truncate(integer)'],
  ["{{a | default('x')}}", "'", 'double quotes'],
  ['{{a b}}', 'b', 'Expected "|" or "}}"'],
  ['{{a.}}', '}}', 'right after "."'],
  ['x\n {{a', '{{a', 'line 2, column 2'],
])('%j is refused at %j', (source, marked, said) => {
  const { code, message, span } = compileTemplate(source).left
  expect([code, source.slice(span.start, span.end)]).toEqual(['TEMPLATE_REF_INVALID', marked])
  expect(message).toContain(said)
})

test('an argument, a computed step and the parts of an `each` have their places in the outermost text', () => {
  const source = String.raw`x {{a[i | plus(1)] | each("\u00e9\n{{item | each(\"{{item.b}}\")}}") | join( s.t )}}`
  const written = ({ start, end }) => source.slice(start, end)
  const [, { path, filters }] = parseTemplate(source)
  const [literal, inner] = filters[0].body
  expect([path[1].by, literal, inner.filters[0].body[0], filters[1].args[0]].map(written)).toEqual([
    'i | plus(1)',
    String.raw`\u00e9\n`,
    '{{item.b}}',
    's.t',
  ])
})

test.each([
  ['{{a[0}}', '}}', 'Expected "]"'],
  ['{{state[k]}}', 'k', 'the name of a field, in double quotes'],
  ['{{a | plus(b | uper)}}', 'uper', 'Did you mean "upper"?'],
  ['{{a | each("\\t{{item b}}")}}', 'b', 'Expected "|" or "}}"'],
  ['{{a | each(b)}}', 'each(b)', 'must be a template in double quotes; found a path'],
  ['{{a | where("b", ">", 1)}}', 'where("b", ">", 1)', 'Argument 2 must be one of empty, not_empty'],
  [`{{${'a['.repeat(33)}z${']'.repeat(33)}}}`, 'z', 'more than 32 levels'],
])('%j is refused at %j', (source, marked, said) => {
  const { message, span } = compileTemplate(source).left
  expect([source.slice(span.start, span.end), message]).toEqual([marked, expect.stringContaining(said)])
})

// A parser that is quadratic on one of these takes far longer than the test's time limit.
test.each(['{', '{{a', '{{a[', '[a', '|f(a', '"', '\\"', '{{a|f("', '\\{{', '.a', '{{ ', '{{a|each("{{a|each(\\"'])(
  'a long run of %j is parsed',
  (piece) => {
    const source = `{{a${piece.repeat(200_000 / piece.length)}`
    expect(parseTemplate(source).at(-1).end).toBe(source.length)
  },
)
