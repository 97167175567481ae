import { expect, test } from 'vitest'
import { nativeFilters } from '../../src/template/filters/native.js'
import { findProblems } from '../../src/template/problems.js'
import { parsePath, parseTemplate } from '../../src/template/parse.js'

const marked = (source, part) =>
  findProblems([part], nativeFilters).map(({ start, end, message }) => [source.slice(start, end), message])

test.each([
  ['1', '1', 'Expected the name of a field, found "1".'],
  ['', '', 'Expected the name of a field, found no more of the reference.'],
  ['a b', 'b', 'Expected "|" or the end of the path, found "b".'],
  ['a .b', '.', 'Expected "|" or the end of the path, found ".".'],
  ['a. b', 'b', 'Expected a name or an index right after ".", found "b".'],
  ['a | 1', '1', 'Expected the name of a filter, found "1".'],
  ['a | slice(1 2)', '2', 'Expected "," or ")", found "2".'],
  ['a | plus(1e999)', '1e999', expect.stringMatching(/^Expected an argument/)],
  ['a | upper(1)', 'upper(1)', 'The filter "upper" takes no arguments; it was given 1.'],
  [
    'a | slice',
    'slice',
    'The filter "slice" is written slice(integer, integer?). Argument 1 must be a whole number; found nothing.',
  ],
  [
    'a | slice(1, 0.5)',
    'slice(1, 0.5)',
    expect.stringContaining('Argument 2 must be a whole number; found the number 0.5'),
  ],
  ['a | plus("1")', 'plus("1")', expect.stringContaining('plus(number)')],
  ['a | where(1)', 'where(1)', expect.stringContaining('where(path, value?) or where(path, operator, value)')],
  ['a | default', 'default', expect.stringContaining('default(value)')],
])('the path %j has a problem at %j', (source, place, message) =>
  expect(marked(source, parsePath(source))).toEqual([[place, message]]),
)

test('a reference that is cut short is marked whole, without what follows it', () => {
  const source = '{{a | {{b}}'
  expect(marked(source, parseTemplate(source)[0])).toEqual([['{{a |', expect.stringContaining('no more of')]])
})

test('an escape straight after an open reference is still an escape', () =>
  expect(parseTemplate('{{a?\\{{b').slice(1)).toEqual([{ kind: 'literal', text: '{{b', start: 4, end: 8 }]))

test('the argument -0 is 0', () => expect(parsePath('a | default(-0)').filters[0].args).toEqual([0]))

test('`state` alone is the name of a field', () => expect(parsePath('state').path).toEqual([{ key: 'state' }]))

test.each([
  ['text?', ['', '"a"'], ['1']],
  ['integer?', ['', '1'], ['1.5', '"a"']],
  ['number?', ['', '1.5'], ['null']],
  ['value?', ['', 'null', '"a"'], ['1, 2']],
])('a parameter %s takes its own kind of argument, or none', (parameter, good, bad) => {
  const filters = new Map([['f', { parameters: [parameter] }]])
  expect([...good, ...bad].filter((args) => findProblems([parsePath(`a | f(${args})`)], filters).length > 0)).toEqual(
    bad,
  )
})
