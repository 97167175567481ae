import { describe, expect, test } from 'vitest'
import { asInstant, asNumber, compare } from '../../src/condition/order.js'

describe('a number', () => {
  test.each([
    [7, 7],
    ['007', 7],
    ['-12.25', -12.25],
  ])('is read from %j', (value, number) => expect(asNumber(value)).toBe(number))

  test.each([' 1', '1 ', '+1', '1e3', '.5', '5.', '', true, null, [1]])('is not read from %j', (value) =>
    expect(asNumber(value)).toBeUndefined(),
  )
})

describe('an instant', () => {
  test.each([
    ['2024-02-29', '2024-02-29T00:00:00Z'],
    ['0001-01-01', '0001-01-01T00:00:00Z'],
    ['2024-12-31 23:59', '2024-12-31T23:59:00Z'],
    ['2024-03-01T10:20:59.125Z', '2024-03-01T10:20:59.125Z'],
    ['2024-03-01T10:20+05:30', '2024-03-01T04:50:00Z'],
    ['2024-03-01T10:20-0530', '2024-03-01T15:50:00Z'],
    ['2024-03-01T10:20+23', '2024-02-29T11:20:00Z'],
  ])('is read from %s', (text, utc) => expect(asInstant(text)).toBe(Date.parse(utc)))

  test.each([
    '2023-02-29',
    '2024-13-01',
    '2024-01-00',
    '2024-01-01T24:00',
    '2024-01-01T00:60',
    '2024-01-01T00:00:60',
    '2024-01-01T00:00+24',
    '2024-01-01T00:00+00:60',
    '2024-01-01Z',
    '12024-01-01',
    ['2024-01-01'],
  ])('is not read from %j', (value) => expect(asInstant(value)).toBeUndefined())
})

test('two numbers or two dates have an order, and nothing else has', () => {
  expect([compare(9, '10'), compare('2.0', 2), compare('2024-01-02', '2024-01-01')]).toEqual([-1, 0, 1])
  expect([compare('a', 1), compare(1, 'a'), compare('a', '2024-01-01'), compare('2024-01-01', 1)]).toEqual(
    Array(4).fill(NaN),
  )
})
