import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import './state.js'
import './rules.js'
import './templates.js'
import './filters.js'
import './meeting.js'
import './do-nothing-node.js'
import './machine.js'
import './saved.js'
import './reopening.js'
import * as inputs from './inputs.js'
import { laws } from './law.js'
import * as templateInputs from './template-inputs.js'

const topics = [...new Set(laws.map(({ topic }) => topic))].map((topic) => [
  topic,
  laws.filter((law) => law.topic === topic),
])

describe.each(topics)('%s', (_, some) => {
  for (const { name, check } of some) test(name, { timeout: 0 }, check)
})

const model = new URL('../../spec/model/', import.meta.url)
const readModel = (path) => readFileSync(new URL(path, model), 'utf8')

/** The theorems, under the names of their laws. `.ci/checks/model` has Lean check them. */
const theorems = readdirSync(new URL('Theorems/', model))
  .filter((name) => name.endsWith('.lean'))
  .flatMap((name) => [...readModel(`Theorems/${name}`).matchAll(/^theorem (\w+)/gm)])
  .map(([, name]) => name.replaceAll('_', '-'))

const statementOf = (theorem) =>
  readModel('README.md').match(new RegExp(`^\\| \`${theorem.replaceAll('-', '_')}\` \\| (.*) \\|$`, 'm'))[1]

const generators = { ...inputs, ...templateInputs }
const code = (names) => [...new Set(names)].map((name) => `\`${name}\``).join(', ')
const nameOf = (generator) => Object.keys(generators).find((name) => generators[name] === generator)

function howChecked({ over, premises }) {
  if (over.length === 0) return 'a counterexample'
  const minimums = Object.entries(premises).map(([premise, least]) => `${premise} in ${least}%`)
  const how = `${Symbol.iterator in over[0] ? 'checked exhaustively' : 'property-tested'} on ${code(over.map(nameOf))}`
  return minimums.length === 0 ? how : `${how}; at least: ${minimums.join(', ')}`
}

const row = (law) =>
  `| \`${law.name}\` | ${law.statement} | ${code(law.rules)} | ${theorems.includes(law.name) ? '**proved**' : ''} | ${howChecked(law)} |\n`

// After a change to the laws, `npx vitest run test/laws -t index -u` writes the index anew.
test('the index lists each law, its rules, and how it is checked', async () => {
  const file = '../../spec/laws.md'
  const [introduction] = readFileSync(new URL(file, import.meta.url), 'utf8').split(`\n## ${topics[0][0]}\n`)
  const tables = topics.map(
    ([topic, some]) =>
      `\n## ${topic}\n\n| law | statement | rules | of the model | of the TypeScript |\n| --- | --- | --- | --- | --- |\n${some.map(row).join('')}`,
  )
  const others = theorems
    .filter((name) => !laws.some((law) => law.name === name))
    .map((name) => `| \`${name}\` | ${statementOf(name)} | **proved** |\n`)
  const provedOnly = `\n## Laws with no test of their own\n\n| law | statement | of the model |\n| --- | --- | --- |\n${others.join('')}`
  await expect(introduction + tables.join('') + provedOnly).toMatchFileSnapshot(file)
  for (const generator of laws.flatMap(({ over }) => over)) expect(introduction).toContain(`\`${nameOf(generator)}\``)
  expect(new Set(laws.map(({ name }) => name)).size).toBe(laws.length)
})
