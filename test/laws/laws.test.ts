import { readFileSync } from 'node:fs'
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

const topics = [...new Set(laws.map(({ topic }) => topic))].map((topic) => [
  topic,
  laws.filter((law) => law.topic === topic),
])

describe.each(topics)('%s', (_, some) => {
  for (const { name, check } of some) test(name, { timeout: 0 }, check)
})

const code = (names) => [...new Set(names)].map((name) => `\`${name}\``).join(', ')
const nameOf = (generator) => Object.keys(inputs).find((name) => inputs[name] === generator)

function row({ name, rules, statement, over }) {
  const how =
    over.length === 0 ? 'a counterexample' : `${Symbol.iterator in over[0] ? 'all of ' : ''}${code(over.map(nameOf))}`
  return `| \`${name}\` | ${statement} | ${code(rules)} | ${how} |\n`
}

// After a change to the laws, `npx vitest run test/laws -t index -u` writes the index anew.
test('the index lists each law, its rules and its generators', async () => {
  const file = '../../spec/laws.md'
  const [introduction] = readFileSync(new URL(file, import.meta.url), 'utf8').split(`\n## ${topics[0][0]}\n`)
  const tables = topics.map(
    ([topic, some]) =>
      `\n## ${topic}\n\n| law | statement | rules | checked on |\n| --- | --- | --- | --- |\n${some.map(row).join('')}`,
  )
  await expect(introduction + tables.join('')).toMatchFileSnapshot(file)
  for (const generator of laws.flatMap(({ over }) => over)) expect(introduction).toContain(`\`${nameOf(generator)}\``)
  expect(new Set(laws.map(({ name }) => name)).size).toBe(laws.length)
})
