// Runs the native suite on an adapter. Fails if a case fails, or if over 5% of those other than `check` are declined.
import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'

const FOLDER = 'spec/cases/native'
const test = ['dist/cli/main.js', 'test', '--dialect', 'native', '--timeout', '60', '--adapter', process.argv[2]]

const { cases, success } = JSON.parse(spawnSync('node', [...test, '--json'], { maxBuffer: Infinity }).stdout)
if (!success) {
  spawnSync('node', test, { stdio: 'inherit' })
  process.exit(1)
}

const lines = readdirSync(FOLDER).flatMap((file) => readFileSync(`${FOLDER}/${file}`, 'utf8').split('\n'))
const checks = new Set(
  lines
    .filter(Boolean)
    .map((line) => JSON.parse(line))
    .filter(({ op }) => op === 'check')
    .map(({ id }) => id),
)
const others = cases.filter(({ id }) => !checks.has(id))
const declined = others.filter(({ verdict }) => verdict === 'declined').length
console.log(
  `The model passes ${others.length - declined} native cases and declines ${declined}, apart from those of check.`,
)
if (declined > 0.05 * others.length) process.exit(1)
