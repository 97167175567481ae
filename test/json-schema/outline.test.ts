import { expect, test } from 'vitest'
import { outlineSchema } from '../../src/json-schema/outline.js'
import { segment } from '../../src/value/path.js'

const typesAt = (schema, ...keys) =>
  keys
    .reduce((forms, key) => forms.flatMap((form) => form.step(segment(key))), outlineSchema(schema))
    .flatMap(({ types }) => types)

test('gives the members and the description that references and allOf bring together', () => {
  const schema = {
    $defs: { base: { type: 'object', description: 'An order.', properties: { id: { type: 'string' } } } },
    allOf: [{ $ref: '#/$defs/base' }, { properties: { total: { type: 'integer' } } }],
  }
  expect(outlineSchema(schema)).toMatchObject([{ types: ['object'], keys: ['id', 'total'], description: 'An order.' }])
  expect(typesAt(schema, 'total')).toEqual(['integer'])
})

test('steps into listed values', () => {
  const [form] = outlineSchema({ enum: [{ a: 1 }, { a: 2 }, {}] })
  expect([form.step(segment('a')).map(({ values }) => values), form.step(segment('b'))]).toEqual([[[1, 2]], []])
})

test('allows anything where it gives up', () => {
  const choice = { anyOf: [{ minimum: 1 }, { minimum: 2 }] }
  for (const schema of [{ $ref: '#' }, { $id: 'http://' }, { allOf: Array(60).fill(choice) }])
    expect(typesAt(schema, 'a')).toContain('string')
})
