// The measuring and the output of `stepfold bench`, for the benchmarks of this folder.
import { deepStrictEqual } from 'node:assert'
import { importSource } from './import-source.js'

export const { drawChart, formatFigure, formatSummary, formatTable, race, repeating, sink, summary } =
  await importSource('bench/measure.ts', 'bench/table.ts', 'bench/chart.ts')

/** The batch of an asynchronous function that gives a number. */
export const awaiting = (work) => async (count) => {
  for (let done = 0; done < count; done++) sink.total += await work()
}

export function expectEqual(what, actual, expected) {
  deepStrictEqual(actual, expected, `${what} gave another result, so it cannot be compared.`)
}

/** How many times as long `slow` took as `quick` in a race. */
export const ratioOf = (times, slow, quick = 'stepfold') => times[slow].median / times[quick].median
