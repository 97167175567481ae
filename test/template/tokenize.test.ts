import { expect, test } from 'vitest'
import { nextPathToken, tokenize } from '../../src/template/tokenize.js'

/** Each token as its text, after its kind where that differs. */
const shown = (source, tokens) =>
  tokens.map(({ kind, start, end }) =>
    source.slice(start, end) === kind ? kind : `${kind} ${source.slice(start, end)}`,
  )

function tokenizePath(source, previous = { kind: '{{', start: 0, end: 0 }) {
  const token = nextPathToken(source, previous)
  return token.kind === '}}' ? [] : [token, ...tokenizePath(source, token)]
}

test.each([
  ['an empty text has no tokens', '', []],
  ['references that touch have no text between them', '{{a}}{{b}}', ['{{', 'name a', '}}', '{{', 'name b', '}}']],
  ['blanks inside a reference have none', '{{ \t\r\na\n}} ', ['{{', 'name a', '}}', 'text  ']],
  ['braces before no name are text', '{{1}} {{}}', ['text {{1}} {{}}']],
  ['the last two of three braces open a reference', '{{{a}}}', ['text {', '{{', 'name a', '}}', 'text }']],
  ['an escape takes its backslash', 'a\\{{b', ['text a', 'escape \\{{', 'text b']],
  ['a stray character ends a reference', '{{a}b', ['{{', 'name a', 'unknown }', 'text b']],
  ['a stray backslash escapes nothing', '{{a\\{{b', ['{{', 'name a', 'unknown \\', '{{', 'name b']],
  ['one opening brace is a stray character', '{{a{b', ['{{', 'name a', 'unknown {', 'text b']],
  ['an open reference ends at the next', '{{a.{{b', ['{{', 'name a', '.', '{{', 'name b']],
  ['an open reference ends with the text', '{{a ', ['{{', 'name a', 'text  ']],
])('%s', (_, source, tokens) => expect(shown(source, tokenize(source))).toEqual(tokens))

test.each([
  ['digits after a dot are steps', 'a.10.-21', ['name a', '.', 'number 10', '.', 'number -21']],
  [
    'other numbers are as in JSON',
    '-120.25e+10,0E12,01',
    ['number -120.25e+10', ',', 'number 0E12', ',', 'number 0', 'number 1'],
  ],
  ['a name may be in any script', '_é-1 नाम', ['name _é-1', 'name नाम']],
  ['a string holds braces and escaped quotes', '("}}\\"\\\\")', ['(', 'string "}}\\"\\\\"', ')']],
  ['a string may be empty', '""|', ['string ""', '|']],
  ['a string ends on its own line', '"a\nb"', ['unknown "', 'unknown a\nb"']],
  ['a string must be closed', '"a', ['unknown "', 'unknown a']],
  ['what follows a stray character is one token', 'a ? b c', ['name a', 'unknown ?', 'unknown b c']],
  ['blanks at the end have no token', 'a ', ['name a']],
])('in a path, %s', (_, source, tokens) => expect(shown(source, tokenizePath(source))).toEqual(tokens))
