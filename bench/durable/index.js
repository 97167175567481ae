// Durable steps a second and the bytes of a chat, beside LangGraph.js with its checkpointers; and what a late turn of a
// long chat costs. PostgreSQL is measured if POSTGRES_URL is set: `bash .ci/with-postgres npm run bench:durable`.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { sqliteRuns } from '../../dist/host/database/sqlite.js'
import { fileStore } from '../../dist/host/index.js'
import { expectEqual, formatFigure, summary } from '../measure.js'
import { postgres, sqlite } from './databases.js'
import { timeTurnsAfter } from './late-turns.js'

const [STEPS, ROUNDS, TURNS] = [300, 9, 500]
const NAMES = ['stepfold', 'LangGraph.js']
const DATABASES = Object.entries({ SQLite: sqlite, ...(process.env.POSTGRES_URL && { PostgreSQL: postgres }) })

async function time(work) {
  const began = performance.now()
  await work()
  return performance.now() - began
}

const report = (work, [ours, theirs], ratio, target) =>
  console.log(`| ${work} | ${ours} | ${theirs} | ${formatFigure(ratio)}× | ${target} |`)

async function measureSteps() {
  for (const [database, open] of DATABASES) {
    const contestants = await Promise.all(NAMES.map(open))
    const samples = [[], []]
    // They take turns, so that a slow moment of the disk falls on both. The first round warms them up.
    for (let round = 0; round <= ROUNDS; round++)
      for (const index of round % 2 ? [0, 1] : [1, 0]) {
        const spent = await time(async () => expectEqual(NAMES[index], await contestants[index].count(STEPS), STEPS))
        if (round > 0) samples[index].push((STEPS * 1000) / spent)
      }
    const rates = samples.map(summary)
    const cells = rates.map(({ median, spread }) => `${formatFigure(median)} ±${Math.round(spread * 100)}%`)
    report(`durable steps a second, ${database}`, cells, rates[0].median / rates[1].median, 'at least 5×')
    for (const { close } of contestants) await close()
  }
}

/** Words from a vocabulary of 2,000, so that the text compresses about as prose does. */
function makeTurns() {
  let seed = 1
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647
  const words = Array.from({ length: 2000 }, () =>
    random()
      .toString(36)
      .slice(2, 4 + random() * 7),
  )
  const sentence = (length) => Array.from({ length }, () => words[Math.floor(random() ** 3 * words.length)]).join(' ')
  return Array.from({ length: TURNS }, () => [sentence(15), sentence(60)])
}

async function measureBytes() {
  const turns = makeTurns()
  for (const [database, open] of DATABASES) {
    const bytes = []
    for (const name of NAMES) {
      const { chat, countBytes, close } = await open(name)
      expectEqual(
        name,
        (await chat(turns)).map(({ content }) => content),
        turns.flat(),
      )
      bytes.push(await countBytes())
      await close()
    }
    const cells = bytes.map((count) => formatFigure(count / 1e6))
    report(`MB after a chat of ${TURNS} turns, ${database}`, cells, bytes[0] / bytes[1], 'at most 0.1×')
  }
}

async function measureLateTurns() {
  const folder = mkdtempSync(join(tmpdir(), 'stepfold-bench-'))
  const runs = sqliteRuns(join(folder, 'runs.db'))
  for (const [name, open] of Object.entries({ 'a file': (id) => fileStore(join(folder, id)), SQLite: runs.store })) {
    const [early, late] = await timeTurnsAfter([50, 5000], open)
    report(
      `ms for turn 5,000, and for turn 50, in ${name}`,
      [`${formatFigure(late)}, ${formatFigure(early)}`, '–'],
      late / early,
      'at most 2×',
    )
  }
  await runs.close()
  rmSync(folder, { recursive: true })
}

const SECTIONS = { steps: measureSteps, bytes: measureBytes, turns: measureLateTurns }
const { positionals } = parseArgs({ allowPositionals: true })
const unknown = positionals.find((name) => !Object.hasOwn(SECTIONS, name))
if (unknown !== undefined) throw new Error(`There is no section "${unknown}". Give some of: ${Object.keys(SECTIONS)}.`)

console.log(`| | ${NAMES.join(' | ')} | ratio | target |\n| --- | --- | --- | --- | --- |`)
for (const name of positionals.length > 0 ? positionals : Object.keys(SECTIONS)) await SECTIONS[name]()
