import { format, Validator } from '@cfworker/json-schema'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { compileJsonSchema, createValidator } from '../../src/json-schema/compile.js'
import { fitsFormat } from '../../src/json-schema/formats.js'
import { findSchemaWarnings } from '../../src/json-schema/warnings.js'

function compile(schema, findRefinement) {
  const validate = compileJsonSchema(schema, findRefinement).right
  return validate && { validate, warnings: findSchemaWarnings(schema) }
}

const key = fc.constantFrom('a', 'b', 'ab')
const count = fc.nat(2)
const { value, schema } = fc.letrec((tie) => {
  const one = tie('schema')
  const some = fc.array(one, { minLength: 1, maxLength: 2 })
  const each = (names, arbitrary) => names.split(' ').map((name) => fc.record({ [name]: arbitrary }))
  const assertion = fc.oneof(
    ...each('type', fc.constantFrom('object', 'array', 'string', 'integer', 'number', ['null', 'boolean'])),
    ...each('const', tie('value')),
    ...each('enum', fc.array(tie('value'), { maxLength: 3 })),
    ...each('minimum maximum exclusiveMinimum exclusiveMaximum multipleOf', fc.constantFrom(0, 0.1, 1, 1.5)),
    ...each('minLength maxLength minItems maxItems minProperties maxProperties', count),
    ...each('required', fc.array(key, { maxLength: 2 })),
    ...each('dependentRequired', fc.dictionary(key, fc.array(key, { maxLength: 1 }))),
    ...each('uniqueItems', fc.boolean()),
    ...each('pattern', key),
  )
  const applicator = fc.oneof(
    ...each('items contains additionalProperties propertyNames not unevaluatedItems unevaluatedProperties', one),
    ...each('prefixItems allOf anyOf oneOf', some),
    ...each('properties patternProperties dependentSchemas', fc.dictionary(key, one, { maxKeys: 2 })),
    fc.record({ if: one, then: one, else: one }),
    fc.record({ contains: one, minContains: count, maxContains: count }),
    fc.constant({ items: { $ref: '#' } }),
  )
  return {
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(null, true, 0, 0.3, 1, 3, '', 'a', 'ab', '😀'),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value')),
    ),
    schema: fc.oneof(
      { maxDepth: 2, depthIdentifier: 'schema' },
      fc.oneof(assertion, assertion, fc.boolean()),
      fc.tuple(applicator, fc.oneof(assertion, applicator)).map((parts) => Object.assign({}, ...parts)),
    ),
  }
})

test('agrees with another validator', () => {
  const verdicts = { true: 0, false: 0 }
  fc.assert(
    fc.property(schema, fc.array(value, { minLength: 8 }), (drawn, values) => {
      const text = JSON.stringify(drawn)
      // The other lets a subschema see what its neighbours have evaluated.
      fc.pre(!/.+:.*"unevaluated/.test(text.replace(/^\{"unevaluated\w+":/, '')))
      const [ours, theirs] = [compile(JSON.parse(text)), new Validator(JSON.parse(text), '2020-12')]
      for (const one of JSON.parse(JSON.stringify(values))) {
        const { valid } = theirs.validate(one)
        verdicts[valid]++
        expect(ours.validate(one) === undefined, `${text} on ${JSON.stringify(one)}`).toBe(valid)
      }
    }),
    { numRuns: 400 },
  )
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(500)
})

test('`url` accepts what the library accepts', () => {
  const piece = fc.constantFrom(...'a.bc a bc é 1 . - @ : :80 / ? 8.8.8.8 10.0.0.1 _'.split(' '), ' ')
  let accepted = 0
  fc.assert(
    fc.property(
      fc.constantFrom('http://', 'FTP://', 'http://a.bc', 'ws://'),
      fc.array(piece, { maxLength: 5 }),
      (start, rest) => {
        const text = start + rest.join('')
        accepted += format.url(text)
        expect(fitsFormat('url', text), text).toBe(format.url(text))
      },
    ),
    { numRuns: 3000 },
  )
  expect(accepted).toBeGreaterThan(100)
})

// None of these would end in a lifetime if the time doubled with each step.
describe('hard values', () => {
  test('a long host name', () =>
    expect(compile({ format: 'url' }).validate(`http://${'a'.repeat(500)}/`)).toMatch(/format "url"/))

  test('many unique items', () => {
    const items = Array.from({ length: 20_000 }, (_, id) => ({ id, n: 1 }))
    const { validate } = compile({ uniqueItems: true })
    expect(validate(items)).toBeUndefined()
    expect(validate([...items, { n: 1, id: 7 }])).toMatch(/item 20000 repeats/)
  })

  test('a deep tree under a recursive oneOf', () => {
    const operator = (op) => ({ type: 'object', properties: { args: { items: { $ref: '#' } }, op: { const: op } } })
    const { validate } = compile({ oneOf: [{ type: 'number' }, ...['and', 'or', 'not'].map(operator)] })
    const tree = (depth, leaf) => (depth === 0 ? leaf : { args: [tree(depth - 1, leaf)], op: 'not' })
    expect(validate(tree(120, 1))).toBeUndefined()
    expect(validate(tree(120, 'x'))).toMatch(/^at \/args\/0.*expected a number or an object, found the text "x"/)
  })

  test('references that double at each level', () => {
    const twice = (level) => ({ allOf: [0, 1].map(() => ({ $ref: `#/$defs/${level + 1}` })) })
    const $defs = { ...Array.from({ length: 60 }, (_, level) => twice(level)), 60: { type: 'string' } }
    expect(compile({ $defs, $ref: '#/$defs/0' }).validate('a')).toBeUndefined()
  })
})

test.each([
  [{ type: 'object' }, 'Sure!', 'expected an object, found the text "Sure!", which is not JSON.'],
  [{ type: 'array' }, '[1]', 'expected a list, found the text "[1]", which is JSON inside a text, and is not parsed.'],
  [{ enum: ['a', 'b'] }, 'c', 'expected "a" or "b", found the text "c".'],
  [{ required: ['b'] }, { a: 1 }, 'expected the member "b", found {"a":1}.'],
  [{ additionalProperties: false }, { a: 1 }, 'expected no member "a", found {"a":1}.'],
  [
    { properties: { 'a/b': { items: { minimum: 1 } } } },
    { 'a/b': [0] },
    'at /a~1b/0: expected at least 1, found the number 0.',
  ],
  [{ anyOf: [{ type: 'string' }, { type: 'null' }] }, 1, 'expected text or null, found the number 1.'],
  [
    { anyOf: [{ type: 'null' }, { type: 'string', maxLength: 1 }] },
    'ab',
    'expected at most 1 character, found the text "ab".',
  ],
  [
    { allOf: [{ properties: { a: true } }], unevaluatedProperties: false },
    { a: 1, b: 2 },
    'at /b: expected no value, found the number 2.',
  ],
  [
    { properties: { a: true }, allOf: [{ unevaluatedProperties: false }] },
    { a: 1 },
    'at /a: expected no value, found the number 1.',
  ],
])('%j on %j says what was given', (given, answer, message) => expect(compile(given).validate(answer)).toBe(message))

describe('references', () => {
  test.each([{ $ref: '#' }, { not: { $ref: '#' } }, { $defs: { a: { anyOf: [{ $ref: '#' }] } }, $ref: '#/$defs/a' }])(
    '%j is named at load, and accepts nothing',
    (given) => {
      const { warnings, validate } = compile(given)
      expect(warnings).toEqual([expect.stringMatching(/leads back to itself/)])
      expect(validate(1)).toMatch(/refers to itself without end/)
    },
  )

  test('$dynamicRef is followed', () => {
    const { warnings, validate } = compile({
      $defs: { s: { $dynamicAnchor: 's', type: 'string' } },
      items: { $dynamicRef: '#s' },
    })
    expect([warnings, validate(['a']), validate([42])]).toEqual([[], undefined, expect.stringMatching(/^at \/0/)])
  })

  const list = { $id: 'list', items: { $dynamicRef: '#item' }, $defs: { any: { $dynamicAnchor: 'item' } } }
  const item = { $dynamicAnchor: 'item', type: 'string' }

  test("the root's dynamic anchor overrides another", () =>
    expect(compile({ $id: 'https://x.test/root', $ref: 'list', $defs: { list, item } }).validate([1])).toMatch(
      /expected text/,
    ))

  test.each([
    { $dynamicRef: '#none' },
    { $ref: 'texts', $defs: { list, texts: { $id: 'texts', $ref: 'list', $defs: { item } } } },
  ])('a $dynamicRef without a single target is named: %#', (given) =>
    expect(compile(given).warnings).toEqual([expect.stringMatching(/no single target/)]),
  )

  test('one that leads nowhere is refused, or fails each value of an unchecked schema', () => {
    expect(compileJsonSchema({ $ref: '#/x' }).left).toMatch(/leads nowhere/)
    expect(createValidator({ $ref: '#/x' })(1)).toMatch(/could not be checked/)
    expect(createValidator({ pattern: '(' })('a')).toMatch(/could not be checked/)
  })
})

test('a pattern that cannot be bounded is named', () =>
  expect(compile({ pattern: '(a+)+\\1', items: { pattern: '^(a+)+$' } }).warnings).toEqual([
    expect.stringContaining('\\\\1'),
  ]))

test('a refinement judges what fits the schema', () => {
  const even = ({ value: given }) => (given === 0 ? given.no.member : given % 2 ? 'It is odd.' : '')
  const { validate } = compile({ type: 'integer', 'x-refinement': 'even' }, (name) => ({ even })[name])
  expect([2, 1, 'a', 0].map((given) => validate(given))).toEqual([
    undefined,
    'It is odd.',
    expect.stringMatching(/integer/),
    expect.stringMatching(/member/),
  ])
})

test.each([
  ['^(\\w{1,50}\\s?){1,100}$', 1],
  ['^(a{1,100}){100}$', 1],
  ['^(\\d{1,3}\\.){3}\\d{1,3}$', 0],
  ['^.{1,4000}$', 0],
])('nested counts are named if they are large: %s', (pattern, count) =>
  expect(compile({ pattern }).warnings).toHaveLength(count),
)
