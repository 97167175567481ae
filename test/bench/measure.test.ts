import { afterEach, expect, test, vi } from 'vitest'
import { race, summary } from '../../src/bench/measure.js'

afterEach(() => vi.restoreAllMocks())

test('the median of an even count lies between the middle two', () => {
  expect(summary([4, 1, 3, 2]).median).toBe(2.5)
  expect(summary([30, 10, 20, 1000, 0])).toEqual({ median: 20, spread: 0.5 })
})

/** Contestants whose operations take these milliseconds on a clock of the test's own. */
async function raceOnClock(costs) {
  let now = 0
  vi.spyOn(performance, 'now').mockImplementation(() => now)
  const batches = Object.entries(costs).map(([name, cost]) => [name, (count) => (now += cost * count)])
  return { times: await race(Object.fromEntries(batches)), spent: now }
}

test('a race gives the microseconds of one operation', async () =>
  expect((await raceOnClock({ quick: 0.25, slow: 2 })).times).toEqual({
    quick: { median: 250, spread: 0 },
    slow: { median: 2000, spread: 0 },
  }))

test('a very slow operation is done once to warm up, and three times more', async () =>
  expect((await raceOnClock({ slow: 10_000 })).spent).toBe(40_000))
