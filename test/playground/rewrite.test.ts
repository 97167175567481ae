import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { parse } from '../../src/playground/model/draft.js'
import { rewrite } from '../../src/playground/model/rewrite.js'
import { readDeclarations } from '../../src/playground/model/schema.js'

const yaml = (text, edit) => rewrite(parse('a.yaml', text), edit)
const json = (text, edit) => rewrite(parse('a.json', text), edit)
const set = (at, value) => ({ op: 'set', at, value })
const remove = (...at) => ({ op: 'remove', at })

describe('YAML', () => {
  test.each([
    ['a plain text stays plain', 'a: one # why\n', set(['a'], 'two {{x}}'), 'a: two {{x}} # why\n'],
    ['a text is quoted once it must be', 'a: one # why\n', set(['a'], '{{x}}'), "a: '{{x}}' # why\n"],
    ['a text that looks like a number stays text', 'a: one\n', set(['a'], '12'), "a: '12'\n"],
    ['quotes keep their kind', `a: 'x'\nb: "y"\n`, set(['a'], "it's"), `a: 'it''s'\nb: "y"\n`],
    [
      'a block stays one',
      'n:\n  - a: |\n      x\n\n    b: 1\n',
      set(['n', 0, 'a'], 'x\ny\n'),
      'n:\n  - a: |\n      x\n      y\n\n    b: 1\n',
    ],
    ['several lines become a block', 'a: x\nb: 1\n', set(['a'], 'x\ny'), 'a: |-\n  x\n  y\nb: 1\n'],
    ['but not before a comment', 'a: x # why\n', set(['a'], 'x\ny'), 'a: "x\\ny" # why\n'],
    ['nor between brackets', 'a: { b: x }\n', set(['a', 'b'], 'x\ny'), 'a: { b: "x\\ny" }\n'],
    [
      'a member joins a block',
      's:\n  a: 1 # one\n# next\nt: 2\n',
      set(['s', 'b'], { type: 'list' }),
      's:\n  a: 1 # one\n  b: { type: list }\n# next\nt: 2\n',
    ],
    [
      'a member joins brackets',
      'a: { type: list } # why\n',
      set(['a', 'reducer'], 'append'),
      'a: { type: list, reducer: append } # why\n',
    ],
    [
      'an item joins a block',
      's:\n  - name: a\n    type: b\n',
      set(['s', 1], { name: 'c' }),
      's:\n  - name: a\n    type: b\n  - { name: c }\n',
    ],
    ['a member goes with its line', 's:\n  a: 1 # one\n  # two\n  b: 2\n', remove('s', 'a'), 's:\n  # two\n  b: 2\n'],
    ['an item goes with its dash', 's:\n  - a: 1\n    b: 2\n  - c\n', remove('s', 0), 's:\n  - c\n'],
    ['the last member leaves an empty object', 's:\n  a: 1\nt: 2\n', remove('s', 'a'), 's:\n  {}\nt: 2\n'],
    [
      'a key is renamed in place',
      's:\n  a: # why\n    type: x\n  b: 2\n',
      { op: 'rename', at: ['s', 'a'], key: 'my key' },
      's:\n  "my key": # why\n    type: x\n  b: 2\n',
    ],
    ['a block keeps its comment', 'a: |  # why\n  x\nb: 1\n', set(['a'], 'y'), 'a: |-  # why\n  y\nb: 1\n'],
    ['even when it is emptied', 'a: > # why\n  x\nb: 1\n', set(['a'], ''), 'a: > # why\n\nb: 1\n'],
    [
      'a folded block keeps its line breaks',
      'a: >\n    one two\n    three\n\nb: 1\n',
      set(['a'], 'one two three four\n'),
      'a: >\n    one two\n    three four\n\nb: 1\n',
    ],
    ['and stays folded with a new line', 'a: >\n  x\n', set(['a'], 'x\ny'), 'a: >-\n  x\n\n  y\n'],
    [
      'comments between brackets stay with their members, when one is added',
      's: {\n  a: 1, # one\n  b: 2 # two\n }\n',
      set(['s', 'c'], 3),
      's: {\n  a: 1, # one\n  b: 2, # two\n  c: 3\n }\n',
    ],
    ['or the last is removed', 's: {\n  a: 1, # one\n  b: 2 # two\n }\n', remove('s', 'b'), 's: {\n  a: 1 # one\n }\n'],
    [
      'or one in the middle',
      's: {\n  a: 1, # one\n  b: 2, # two\n  # three\n  c: 3,\n }\n',
      remove('s', 'b'),
      's: {\n  a: 1, # one\n  # three\n  c: 3,\n }\n',
    ],
    [
      'or the first, beside the bracket',
      's: { a: 1, # one\n  b: 2 } # two\n',
      remove('s', 'a'),
      's: { \n  b: 2 } # two\n',
    ],
    ['nothing is written behind an alias', 'a: &x { p: 1 }\nb: *x\n', set(['b', 'p'], 2), undefined],
    ['nor a key twice', 'a: 1\nb: 2\n', { op: 'rename', at: ['a'], key: 'b' }, undefined],
  ])('%s', (_, before, edit, after) => expect(yaml(before, edit)).toBe(after))
})

describe('JSON', () => {
  test.each([
    ['a value alone changes', '{ "a":"x",\n\t"n": 1.50 }', set(['a'], 'y\n"'), '{ "a":"y\\n\\"",\n\t"n": 1.50 }'],
    [
      'a member takes the indent of the last',
      '{\n\t"a": 1\n}',
      set(['b'], { c: 'd' }),
      '{\n\t"a": 1,\n\t"b": { "c": "d" }\n}',
    ],
    ['an empty object takes a member', '{"s": {}}', set(['s', '__proto__'], 1), '{"s": { "__proto__": 1 }}'],
    ['a first item goes with its comma', '{"s": [1, 2]}', remove('s', 0), '{"s": [2]}'],
    ['and so does a last member', '{\n  "b": 1,\n  "1": 2\n}', remove('1'), '{\n  "b": 1\n}'],
  ])('%s', (_, before, edit, after) => expect(json(before, edit)).toBe(after))
})

test('any text can be written over any style, and all else stays', () => {
  const piece = fc.oneof(
    fc.constantFrom('\n', ' ', '\t', '\r', '# ', ': ', "'", '"', '{{', '- ', '---', '\\', ','),
    fc.string({ unit: 'binary', maxLength: 3 }),
  )
  const style = fc.constantFrom(
    'x',
    "'x'",
    '"x"',
    '|\n      x',
    '>-\n      x\n      y z',
    '| # why\n        x\n',
    '|+\n      x\n',
  )
  fc.assert(
    fc.property(style, fc.array(piece, { maxLength: 8 }), (old, pieces) => {
      const text = yaml(`# top\nn:\n  - a: ${old}\n    b: 1 # end\n`, set(['n', 0, 'a'], pieces.join('')))
      expect(parse('a.yaml', text).value).toEqual({ n: [{ a: pieces.join(''), b: 1 }] })
      expect(text.includes('# why')).toBe(old.includes('# why'))
      if (/^[|>]/.test(old) && /^[ -~\n]*[!-~][ -~\n]*$/.test(pieces.join(''))) expect(text).toContain(`- a: ${old[0]}`)
      expect(text).toMatch(/^# top\n[^]*\n {4}b: 1 # end\n$/)
    }),
    { seed: 1, numRuns: 300 },
  )
})

test("an exported Superstep workflow's fields are edited where it keeps them", () => {
  const source = parse('a.json', '{"format": "superstep/template", "workflow": {"state": [{"name": "a"}]}}')
  const { rows, add, rename } = readDeclarations(source, 'superstep')
  expect(rows).toMatchObject([{ name: 'a', type: 'string', reducer: 'replace' }])
  const after = (edit) => JSON.parse(rewrite(source, edit)).workflow.state.map(({ name }) => name)
  expect([after(add('b')), after(rename(rows[0], 'c'))]).toEqual([['a', 'b'], ['c']])
})
