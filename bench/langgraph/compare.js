// Runs the native suite on LangGraph, sorts the differences into kinds, and prints the tables of docs/langgraph.md.
// With --write it puts them there, and with --cases it lists the cases of each kind. --quick takes a sample of the suite.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { answerCase as stepfoldAnswer, differences } from '../../dist/conformance/index.js'
import { answerCase } from './answer.js'
import { kindOf, KINDS } from './kinds.js'

const SWITCH = { type: 'boolean' }
const { values: flags } = parseArgs({ options: { write: SWITCH, cases: SWITCH, quick: SWITCH } })
const at = (path) => new URL(path, import.meta.url)
const read = (path) => readFileSync(at(path), 'utf8')
const casesIn = (path) =>
  read(path)
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => JSON.parse(line))

const SUITE = '../../spec/cases/native/'
const PAGE = '../../docs/langgraph.md'
const problems = []

async function judge(given) {
  const answer = await answerCase({ ...given, expect: undefined })
  if (answer.unsupported) return { verdict: 'declined', reason: answer.reason }
  const found = differences(given.expect, answer)
  if (found.length === 0) return { verdict: 'agree' }
  const kind = kindOf(given, answer)
  if (!kind) problems.push(`${given.id} differs, and is of no known kind: ${JSON.stringify(found)}`)
  return { verdict: 'differ', kind: kind?.id, answer }
}

async function checkMinimal(id, given) {
  if (!given) return `has no minimal case`
  if (differences(given.expect, stepfoldAnswer(given)).length > 0) return `expects what stepfold does not answer`
  const { verdict, kind, answer } = await judge(given)
  if (verdict !== 'differ') return `no longer differs`
  if (differences(given.langgraph, answer).length > 0) return `has a new answer: ${JSON.stringify(answer)}`
  if (kind !== id) return `has a minimal case that is sorted under ${kind}`
}

const minimal = new Map(casesIn('differences.jsonl').map((given) => [given.id, given]))
for (const { id } of KINDS) {
  const problem = await checkMinimal(id, minimal.get(id))
  if (problem) problems.push(`The kind ${id} ${problem}.`)
  minimal.delete(id)
}
for (const id of minimal.keys()) problems.push(`The minimal case ${id} names no kind.`)

const suite = readdirSync(at(SUITE))
  .filter((name) => name.endsWith('.jsonl'))
  .sort()
  .flatMap((file) => casesIn(SUITE + file).slice(0, flags.quick ? 8 : Infinity))
const results = []
for (const given of suite) results.push({ id: given.id, ...(await judge(given)) })

const having = (key, value) => results.filter((result) => result[key] === value)
const count = (key, value) => having(key, value).length.toLocaleString('en')
const reasons = [...new Set(results.flatMap(({ reason }) => reason ?? []))]
const { version } = JSON.parse(read('../node_modules/@langchain/langgraph/package.json'))
const rows = [
  ['kind', 'cases', 'stepfold', 'LangGraph'],
  ['---', '---', '---', '---'],
  ...KINDS.map(({ id, stepfold, langGraph }) => [id, count('kind', id), stepfold, langGraph]),
]

const report = `LangGraph.js ${version} agrees on **${count('verdict', 'agree')}** cases and differs on **${count('verdict', 'differ')}**. Another ${count('verdict', 'declined')} are declined:
${reasons.map((reason) => `${reason} (${count('reason', reason)})`).join(', ')}.

${rows.map((row) => `| ${row.join(' | ')} |`).join('\n')}`

console.log(report)
if (flags.cases) for (const { id } of KINDS) console.log(`\n${id}:`, ...having('kind', id).map((result) => result.id))
for (const problem of problems) console.error(problem)
if (problems.length > 0) process.exitCode = 1
else if (flags.write && !flags.quick)
  writeFileSync(
    at(PAGE),
    read(PAGE).replace(/(?<=<!-- results -->\n)[^]*(?=<!-- end -->)/, () => `\n${report}\n\n`),
  )
