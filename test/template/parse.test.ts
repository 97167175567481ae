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
