// How the time of `check` grows, on shapes that strain each analysis. Run `npm run build`, then `node bench/check.js`.
// Sizes other than 1,000 and 10,000 nodes may be given as arguments. ONLY=text picks the rows that have it in their name.
import { deepStrictEqual } from 'node:assert'
import { check, load, orThrow, start } from '../dist/api/index.js'
import { summary } from './measure.js'
import { RUNS, SHAPES, times, toRunnable } from './workloads/graphs.js'

/** Unlike the clock, it does not count the time given to other programs. It does count the collector's threads. */
function cpuTime() {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}

function medianTime(work) {
  const samples = times(3, () => {
    const began = cpuTime()
    work()
    return cpuTime() - began
  })
  return summary(samples).median
}

function timeCheck(shape, size) {
  const [nodes, code, more] = shape(size)
  const document = { stepfold: 1, ...more, nodes }
  return medianTime(() => deepStrictEqual([...new Set(check(document).map((found) => found.code))], code ? [code] : []))
}

/** Each run has a program of its own, since a program remembers where its branches meet. */
function timeRun(shape, size) {
  const document = toRunnable(shape, size)
  const programs = times(3, () => orThrow(load(document)))
  return medianTime(() => deepStrictEqual(orThrow(start(programs.pop(), {})).status, 'done'))
}

const ROWS = [
  ...Object.entries(SHAPES).map(([name, shape]) => [name, (size) => timeCheck(shape, size)]),
  ...Object.entries(RUNS).map(([name, shape]) => [name, (size) => timeRun(shape, size)]),
].filter(([name]) => name.includes(process.env.ONLY ?? ''))

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000]
console.log(`| shape | ${sizes.map((size) => `${size.toLocaleString('en')} nodes`).join(' | ')} | growth |`)
console.log(`| --- |${' ---: |'.repeat(sizes.length + 1)}`)
for (const [name, milliseconds] of ROWS) {
  milliseconds(sizes[0])
  const spent = sizes.map((size) => milliseconds(size))
  const growth = (spent.at(-1) / spent[0]).toFixed(1)
  console.log(`| ${name} | ${spent.map((one) => `${Math.round(one)} ms`).join(' | ')} | ${growth}× |`)
}
