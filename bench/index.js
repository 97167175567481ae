import { readFileSync, writeFileSync } from 'node:fs'
import { cpus } from 'node:os'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { compileTemplate, orThrow } from '../dist/api/index.js'
import { chart } from './chart.js'
import { acrossCalls, appending, memory, startUp, untouched } from './growth.js'
import { interpolation, reprinting } from './interpolation.js'
import { singleSteps, wholeRuns } from './stepping.js'
import { tables } from './tables.js'
import { targetsOf } from './targets.js'

const SECTIONS = {
  interpolation,
  reprinting,
  runs: wholeRuns,
  step: singleSteps,
  appending,
  untouched,
  calls: acrossCalls,
  memory,
  'start-up': startUp,
}

const USAGE = `npm run bench -- [options]
  --only NAMES     some of ${Object.keys(SECTIONS).join(',')}
  --template TEXT  time a template of your own instead, or @FILE
  --state JSON     its state, or a list of states to rotate, or @FILE
  --json FILE      write all the figures
  --chart FILE     write a chart, as SVG`

const pathOf = (file) => resolve(process.env.INIT_CWD ?? '.', file)
const textOf = (given) =>
  given.startsWith('@') ? new TextDecoder().decode(readFileSync(pathOf(given.slice(1)))) : given

function sectionsOf({ only, template, state = '{}' }) {
  if (template !== undefined) {
    const [source, states] = [textOf(template), [JSON.parse(textOf(state))].flat()]
    orThrow(compileTemplate(source))
    return { own: () => interpolation({ yours: { source } }, states) }
  }
  const names = only?.split(',') ?? Object.keys(SECTIONS)
  const unknown = names.find((name) => !Object.hasOwn(SECTIONS, name))
  if (unknown !== undefined) throw new Error(`There is no section "${unknown}".`)
  return Object.fromEntries(names.map((name) => [name, SECTIONS[name]]))
}

function readArguments() {
  try {
    const { values } = parseArgs({
      options: Object.fromEntries(
        ['only', 'template', 'state', 'json', 'chart'].map((name) => [name, { type: 'string' }]),
      ),
    })
    return { ...values, sections: sectionsOf(values) }
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`)
    process.exit(2)
  }
}

const { sections, json, chart: chartFile } = readArguments()
const results = {}
for (const [name, measure] of Object.entries(sections)) {
  console.error(`Measuring ${name}…`)
  results[name] = await measure()
}

const { dependencies } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'))
const machine = `Node ${process.versions.node}, ${process.platform} ${process.arch}, ${cpus().length} × ${cpus()[0]?.model}.`
const report = { machine, peers: dependencies, results, targets: targetsOf(results) }
console.log(tables(report))
if (json) writeFileSync(pathOf(json), `${JSON.stringify(report, null, 2)}\n`)
if (chartFile) writeFileSync(pathOf(chartFile), chart(results))
