// Contestants take turns in short rounds, so that a slow moment of the machine falls on all of them.
import { deepStrictEqual } from 'node:assert'

/** Results are added up here, so that the engine cannot skip the work. */
export const sink = { total: 0 }

const quantile = (sorted, share) => sorted[Math.round((sorted.length - 1) * share)]

/** The median, and half the interquartile range as a share of it. */
export function summary(samples) {
  const sorted = samples.toSorted((a, b) => a - b)
  const median = quantile(sorted, 0.5)
  return { median, spread: (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / 2 / median }
}

async function microsecondsEach(batch, count) {
  const began = performance.now()
  await batch(count)
  return ((performance.now() - began) * 1000) / count
}

/** Warms a contestant up, and finds how many operations fill a round. */
async function calibrate(batch, roundMs) {
  let [count, spent] = [1, 0]
  while (spent < roundMs * 5) {
    const each = await microsecondsEach(batch, count)
    spent += (each * count) / 1000
    count = Math.max(1, Math.min(count * 4, Math.round((roundMs * 1000) / each)))
  }
  return count
}

/** `batches` maps a name to a function that does an operation `count` times. Gives each one's µs for an operation. */
export async function race(batches, { rounds = 31, roundMs = 20 } = {}) {
  const runners = []
  for (const [name, batch] of Object.entries(batches))
    runners.push({ name, batch, count: await calibrate(batch, roundMs), samples: [] })
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < runners.length; turn++) {
      // The order changes, so that no one always pays for the same neighbour's garbage.
      const { batch, count, samples } = runners[(round + (round % 2 ? turn : runners.length - turn)) % runners.length]
      samples.push(await microsecondsEach(batch, count))
    }
  }
  return Object.fromEntries(runners.map(({ name, samples }) => [name, summary(samples)]))
}

/** A batch of a function that gives a number. */
export const repeating = (work) => (count) => {
  for (let index = 0; index < count; index++) sink.total += work(index)
}

export function expectEqual(what, actual, expected) {
  deepStrictEqual(actual, expected, `${what} gave another result, so it cannot be compared.`)
}
