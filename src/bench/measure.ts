// Contestants take turns in short rounds, so that a slow moment of the machine falls on all of them.

/** Does an operation `count` times. */
export type Batch = (count: number) => unknown

export interface Summary {
  readonly median: number
  /** Half the interquartile range, as a share of the median. */
  readonly spread: number
}

export interface Schedule {
  readonly rounds?: number
  /** The milliseconds of one contestant's turn. A turn is at least one operation. */
  readonly roundMs?: number
}

/** Results are added up here, so that the JavaScript engine cannot skip the work. */
export const sink = { total: 0 }

/** The batch of a function that gives a number. */
export const repeating =
  (work: (index: number) => number): Batch =>
  (count) => {
    for (let index = 0; index < count; index++) sink.total += work(index)
  }

export function summary(samples: readonly number[]): Summary {
  const sorted = samples.toSorted((a, b) => a - b)
  function quantile(share: number): number {
    const at = (sorted.length - 1) * share
    return ((sorted[Math.floor(at)] ?? NaN) + (sorted[Math.ceil(at)] ?? NaN)) / 2
  }
  const median = quantile(0.5)
  return { median, spread: (quantile(0.75) - quantile(0.25)) / 2 / median }
}

async function timeBatch(batch: Batch, count: number): Promise<number> {
  const began = performance.now()
  await batch(count)
  return ((performance.now() - began) * 1000) / count
}

const WARM_UP_ROUNDS = 10

/** Warms a contestant up, and finds how many operations fill a turn. */
async function calibrate(batch: Batch, roundMs: number): Promise<number> {
  let count = 1
  for (let spent = 0; spent < roundMs * WARM_UP_ROUNDS;) {
    const each = await timeBatch(batch, count)
    spent += (each * count) / 1000
    count = Math.max(1, Math.min(count * 4, Math.round((roundMs * 1000) / each)))
  }
  return count
}

const FEWEST_ROUNDS = 3

/** Each contestant's microseconds for one operation. Operations that far outlast a turn get fewer rounds. */
export async function race(
  batches: Readonly<Record<string, Batch>>,
  { rounds = 21, roundMs = 8 }: Schedule = {},
): Promise<Record<string, Summary>> {
  const runners = []
  for (const [name, batch] of Object.entries(batches))
    runners.push({ name, batch, count: await calibrate(batch, roundMs), samples: [] as number[] })
  const deadline = performance.now() + 4 * rounds * roundMs * runners.length
  for (let round = 0; round < rounds && (round < FEWEST_ROUNDS || performance.now() < deadline); round++) {
    // The order changes, so that no one always pays for the same neighbour's garbage.
    const first = round % runners.length
    const order = [...runners.slice(first), ...runners.slice(0, first)]
    for (const { batch, count, samples } of round % 2 ? order.reverse() : order)
      samples.push(await timeBatch(batch, count))
  }
  return Object.fromEntries(runners.map(({ name, samples }) => [name, summary(samples)]))
}
