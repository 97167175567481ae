// Mutation testing of the core: `npm run mutation -- [--sample LINES] [--seed N] [FOLDER...]`. See docs/mutation.md.
import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { Stryker } from '@stryker-mutator/core'
import fc from 'fast-check'
import { LAYERS } from './layers.js'

const TARGET = 90

const { values, positionals } = parseArgs({
  options: {
    incremental: { type: 'boolean', default: false },
    sample: { type: 'string' },
    seed: { type: 'string', default: '1' },
    concurrency: { type: 'string', default: '2' },
  },
  allowPositionals: true,
})
const unknown = positionals.find((name) => !LAYERS.includes(name))
if (unknown !== undefined) {
  console.error(`Expected some of ${LAYERS.join(', ')}; found ${JSON.stringify(unknown)}.`)
  process.exit(2)
}
const folders = positionals.length > 0 ? positionals : LAYERS

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
process.env.RUNS ??= '10'

/** Some lines of a folder, as Stryker's ranges. */
function sampleLines(folder, count, seed) {
  const files = readdirSync(`src/${folder}`, { recursive: true }).filter((name) => name.endsWith('.ts'))
  const lines = files.sort().flatMap((name) => {
    const file = `src/${folder}/${name.replaceAll('\\', '/')}`
    return readFileSync(file, 'utf8')
      .split('\n')
      .map((_, index) => `${file}:${index + 1}-${index + 1}`)
  })
  const size = Math.min(count, lines.length)
  const subset = fc.noBias(fc.shuffledSubarray(lines, { minLength: size, maxLength: size }))
  return fc.sample(subset, { seed, numRuns: 1 })[0]
}

const mutants = await new Stryker({
  mutate: folders.flatMap((folder) =>
    values.sample ? sampleLines(folder, Number(values.sample), Number(values.seed)) : `src/${folder}/**/*.ts`,
  ),
  ignorePatterns: ['/*', '!/src', '!/dist', '!/test', '!/spec', '!/mutation', '!/package.json', '!/vitest.config.js'],
  plugins: [import.meta.resolve('@stryker-mutator/vitest-runner')],
  testRunner: 'vitest',
  vitest: { configFile: 'mutation/vitest.config.js', related: false },
  // A mutant in code that runs at import would have to meet every test.
  ignoreStatic: true,
  disableTypeChecks: false,
  concurrency: Number(values.concurrency),
  timeoutMS: 60_000,
  dryRunTimeoutMinutes: 15,
  incremental: values.incremental,
  reporters: ['progress', 'html', 'json'],
}).runMutationTest()

function score(folder) {
  const own = mutants.filter(({ fileName }) => fileName.replaceAll('\\', '/').includes(`src/${folder}/`))
  const count = (...statuses) => own.filter(({ status }) => statuses.includes(status)).length
  const [killed, endless, survived] = [count('Killed'), count('Timeout'), count('Survived', 'NoCoverage')]
  const all = killed + endless + survived
  return {
    mutants: all,
    killed,
    'timed out': endless,
    survived,
    score: Math.floor((1000 * (killed + endless)) / all) / 10,
  }
}

const rows = Object.fromEntries(folders.map((folder) => [folder, score(folder)]))
console.table(rows)
// A sample is too small to be held to the target.
if (!values.sample && !Object.values(rows).every((row) => row.score >= TARGET)) process.exitCode = 1
