// Mutation testing of the core: `npm run mutation -- [--incremental] [FOLDER...]`. See docs/mutation.md.
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { Stryker } from '@stryker-mutator/core'

const FOLDERS = ['template', 'state', 'condition', 'machine']
const TARGET = 90

const { values, positionals } = parseArgs({ options: { incremental: { type: 'boolean' } }, allowPositionals: true })
const unknown = positionals.find((name) => !FOLDERS.includes(name))
if (unknown !== undefined) {
  console.error(`Expected some of ${FOLDERS.join(', ')}; found ${JSON.stringify(unknown)}.`)
  process.exit(2)
}
const folders = positionals.length > 0 ? positionals : FOLDERS

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
process.env.RUNS ??= '10'

const mutants = await new Stryker({
  mutate: folders.map((folder) => `src/${folder}/**/*.ts`),
  ignorePatterns: ['/*', '!/src', '!/test', '!/spec', '!/mutation', '!/package.json'],
  plugins: [fileURLToPath(new URL('runner.js', import.meta.url))],
  testRunner: 'in-process',
  coverageAnalysis: 'perTest',
  disableTypeChecks: false,
  concurrency: 2,
  timeoutMS: 10_000,
  incremental: values.incremental ?? false,
  reporters: ['progress', 'html', 'json'],
}).runMutationTest()

const rows = folders.map((folder) => {
  const own = mutants.filter(({ fileName }) => fileName.replaceAll('\\', '/').includes(`src/${folder}/`))
  const count = (...statuses) => own.filter(({ status }) => statuses.includes(status)).length
  const [killed, endless, survived] = [count('Killed'), count('Timeout'), count('Survived', 'NoCoverage')]
  const score = Math.floor((1000 * (killed + endless)) / own.length) / 10
  return [
    folder,
    { mutants: own.length, killed, 'timed out': endless, survived, crashed: count('RuntimeError'), score },
  ]
})
console.table(Object.fromEntries(rows))
if (!rows.every(([, { score }]) => score >= TARGET)) process.exitCode = 1
