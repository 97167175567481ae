// `npm run bench`: measures each section several times, and prints the times and the list of targets.
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { cpus } from 'node:os'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { combineRuns, combineSections, drawReport, formatReport } from './report.js'
import { SECTIONS } from './sections/index.js'

const USAGE = `npm run bench -- [options]
  --only NAMES  some of ${Object.keys(SECTIONS).join(',')}
  --runs N      how many whole runs each figure is the median of (default: 3)
  --json FILE   write all the figures
  --chart FILE  write a chart, as SVG

For a template of your own, use "stepfold bench".`

function readArguments() {
  try {
    const options = Object.fromEntries(['only', 'runs', 'json', 'chart'].map((name) => [name, { type: 'string' }]))
    const { only, runs = '3', ...files } = parseArgs({ options }).values
    const names = [...new Set(only?.split(',') ?? Object.keys(SECTIONS))]
    const unknown = names.find((name) => !Object.hasOwn(SECTIONS, name))
    if (unknown !== undefined) throw new Error(`There is no section "${unknown}".`)
    if (!/^[1-9]\d*$/.test(runs)) throw new Error(`--runs takes a whole number from 1; found "${runs}".`)
    return { names, runs: Number(runs), ...files }
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`)
    process.exit(2)
  }
}

const MOST_SECONDS = 180

function runSection(name) {
  const script = fileURLToPath(new URL('run-section.js', import.meta.url))
  const options = { stdio: ['ignore', 'pipe', 'inherit'], timeout: MOST_SECONDS * 1000 }
  const began = performance.now()
  const { status, signal, stdout, error } = spawnSync(process.execPath, [script, name], options)
  console.error(`${name}: ${((performance.now() - began) / 1000).toFixed(1)} s`)
  if (status === 0) return JSON.parse(stdout)
  return {
    failure: error?.code === 'ETIMEDOUT' ? `it took over ${MOST_SECONDS} s` : `it ended with ${signal ?? status}`,
  }
}

const { names, runs, json, chart } = readArguments()
const results = new Map(names.map((name) => [name, []]))
const failures = []
for (let run = 0; run < runs; run++)
  for (const [section, earlier] of results) {
    const result = runSection(section)
    earlier.push(result)
    if (!result.failure) continue
    failures.push({ section, reason: result.failure })
    results.delete(section)
  }

const { dependencies: peers } = JSON.parse(readFileSync(new URL('package.json', import.meta.url), 'utf8'))
const machine = `Node ${process.versions.node}, ${process.platform} ${process.arch}, ${cpus().length} × ${cpus()[0]?.model}.`
const report = { machine, peers, runs, ...combineSections([...results.values()].map(combineRuns)), failures }
console.log(formatReport(report))

// npm runs a script in the package's folder, and names the caller's in INIT_CWD.
const save = (file, text) => writeFileSync(resolve(process.env.INIT_CWD ?? '.', file), text)
if (json) save(json, `${JSON.stringify(report, null, 2)}\n`)
if (chart) save(chart, drawReport(report))
if (failures.length > 0) process.exitCode = 1
