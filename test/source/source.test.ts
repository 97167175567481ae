import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { brief } from '../../src/source/brief.js'
import { decodeText } from '../../src/source/encoding.js'
import { parseSource } from '../../src/source/source.js'

const read = async (name, bytes) => (await parseSource(name, decodeText(Buffer.from(bytes), name))).value

const FILES = { 'f.json': '{\n  "a": "é😀\\nb\\n"\n}\n', 'f.yaml': 'a: |\n  é😀\n  b\n' }
const SAVED = {
  'a byte-order mark': (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'UTF-16 LE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16 BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'UTF-16 LE without a mark': (text) => Buffer.from(text, 'utf16le'),
  'UTF-16 BE without a mark': (text) => Buffer.from(text, 'utf16le').swap16(),
  'two byte-order marks': (text) => `\uFEFF\uFEFF${text}`,
}

describe.each(Object.entries(FILES))('%s', (name, text) => {
  test.each(Object.entries(SAVED))('with %s reads like a clean one', async (_, save) => {
    expect(await read(name, save(text))).toEqual({ a: 'é😀\nb\n' })
  })
})

test.each([
  ['a: 1', { a: 1 }],
  ['# why\n"a": 1', { a: 1 }],
  ['"a": 1', { a: 1 }],
  ['%YAML 1.2\n---\na: 1', { a: 1 }],
  ['{a: 1}', { a: 1 }],
  ['caller/ask:\n  - ok: 1', { 'caller/ask': [{ ok: 1 }] }],
  ['- id: a', [{ id: 'a' }]],
  ['{"a": "b: 1"}', { a: 'b: 1' }],
  ['[{"a": -1}]', [{ a: -1 }]],
])('the standard input may hold %j', async (text, value) => expect((await parseSource('-', text)).value).toEqual(value))

test('in YAML, `true:` is a label and `no` is text, whatever version it declares', async () => {
  expect(await read('f.YML', '%YAML 1.1\n---\ntrue: no\n01: 2024-01-15\n')).toEqual({ true: 'no', '01': '2024-01-15' })
})

test('YAML anchors and merges are read', async () => {
  expect(await read('f.yaml', 'a: &x {n: 1}\nb: {<<: *x, m: 2}')).toEqual({ a: { n: 1 }, b: { n: 1, m: 2 } })
})

test.each(Object.keys(FILES))('__proto__ is an ordinary key in %s', async (name) => {
  expect(JSON.stringify(await read(name, '{"__proto__": {"a": 1}}'))).toBe('{"__proto__":{"a":1}}')
})

test.each([
  ['f.json', '{"a": {"b": 1},\n"b": 2,\n"\\u0061": 3}', /^f.json:3:1: The key "a" is repeated/],
  ['f.yaml', 'a: 1\nb:\n  true: 1\n  "true": 2', /^f.yaml:4:3: The key "true" is repeated/],
  ['f.json', '{\n"a": 1,\n}', /^f.json:3:1: JSON allows no comma/],
  ['f.json', '{\n// note\n}', /^f.json:2:1: JSON has no comments/],
  ['f.json', '{\n“a”: 1}', /^f.json:2:1: .*straight double quotes/],
  ['f.json', '{"a": [1,\n2', /^f.json:2:2: The JSON ends too soon/],
  ['f.json', '['.repeat(100_000), /^f.json:1:1: This is not JSON/],
  ['f.json', Buffer.from('{\n"a": "é"}', 'latin1'), /^f.json:2: This is not UTF-8/],
  ['f.yaml', Buffer.from('a\0\0\0:\0\0\0'), /^f.yaml:1: This is not UTF-8/],
  ['f.json', ' \n', /^f.json:1: There is nothing/],
  ['f.yaml', 'a: 1\nprompt: {{state.x}}', /^f.yaml:2:.* must be in quotes/],
  ['f.yaml', 'a: 1\nb: *bold', /^f.yaml:2:4: No anchor "bold"/],
  ['f.yaml', 'a: 1\n---\nb: 2', /^f.yaml:2:1: A second YAML document/],
  ['f.yaml', 'a:\u00a01\nb: 2', /^f.yaml:1:.*no-break space/],
  ['f.json', '```json\n{}\n```', /^f.json:1:1: .*Remove the ``` lines/],
  ['f.yaml', 'a:\n\tb: 1', /^f.yaml:2:/],
])('a fault in %s names its line (%#)', async (name, bytes, message) => {
  await expect(read(name, bytes)).rejects.toMatchObject({
    code: 'FILE_INVALID',
    message: expect.stringMatching(message),
  })
})

test.each([
  ['nests too deep', '['.repeat(20_000) + ']'.repeat(20_000)],
  [
    'copies',
    'a0: &a0 [1]\n' + Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join(''),
  ],
])('YAML past a limit has the code for that: %s', async (message, text) => {
  await expect(read('f.yaml', text)).rejects.toMatchObject({
    code: 'LIMIT_EXCEEDED',
    message: expect.stringContaining(message),
  })
})

test.each(Object.keys(FILES))('a place in %s is found, or else what is around it', async (name) => {
  const { locate } = await parseSource(name, '{"a": [1, {"0": 22}], "b": 3}')
  expect(locate(['a', 1, '0'])).toEqual({ key: 11, start: 16, end: 18, exact: true })
  expect(locate(['a', 1, 'c'])).toMatchObject({ start: 10, exact: false })
  expect(locate(['b', 'c'])).toMatchObject({ start: 27, exact: false })
})

test('the brief form of a value is the start of its JSON', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.integer({ min: 2, max: 40 }), (value, most) => {
      const text = JSON.stringify(value)
      expect(brief(value, most)).toBe(text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text)
    }),
  )
})

test('a value too large to print has a brief form', () => {
  const doubled = Array.from({ length: 60 }).reduce((value) => ({ a: value, b: [value] }), 1)
  expect(brief(doubled, 11)).toBe('{"a":{"a":…')
})

describe.each(Object.keys(FILES))('large integers in %s', (name) => {
  const LARGE = '9007199254740993'

  test('are text in the exact value, and rounded in the other', async () => {
    const { value, exactValue } = await parseSource(name, `{"a": [${LARGE}, -${LARGE}, 9007199254740992, ${LARGE}.0]}`)
    expect(exactValue).toEqual({ a: [LARGE, `-${LARGE}`, 2 ** 53, 2 ** 53] })
    expect(value).toEqual({ a: [2 ** 53, -(2 ** 53), 2 ** 53, 2 ** 53] })
  })

  test('are text in a native document, but for its bounds', async () => {
    const document = (bound, id) => ({
      stepfold: 1,
      limits: { max_steps: bound },
      nodes: [
        { max_steps: bound, schema: { items: { maximum: bound, const: id } }, value: { maximum: id, timeout: id } },
      ],
    })
    const text = JSON.stringify(document(7, 7)).replaceAll(':7', `: ${LARGE}`)
    expect(await read(name, text)).toEqual(document(2 ** 53, LARGE))
  })
})

test('YAML may write a large integer with a sign or zeros before it, and alias it', async () => {
  const { exactValue } = await parseSource(
    'f.yaml',
    '[&n +9007199254740993, *n, -09007199254740993, 0000000000000000007]',
  )
  expect(exactValue).toEqual(['9007199254740993', '9007199254740993', '-9007199254740993', 7])
})
