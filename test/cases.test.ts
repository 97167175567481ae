// The suite passes, and the spec and the suite stay true to each other.
import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { readCases, SHIPPED_SUITE } from '../src/cli/conformance/cases.js'
import { fullTopic } from '../src/cli/conformance/results.js'
import { answerCase, differences } from '../src/conformance/index.js'
import { BUILT_IN_NODES } from '../src/nodes/builtin.js'

const filed = await readCases([SHIPPED_SUITE])
const cases = filed.map((one) => one.case)

const folder = new URL('../spec/', import.meta.url)
const pages = readdirSync(folder)
  .filter((name) => name.endsWith('.md'))
  .map((name) => ({ name, text: readFileSync(new URL(name, folder), 'utf8') }))

const failuresOf = ({ expect: expected, ...question }) =>
  differences(expected, answerCase(question)).map((difference) => ({ id: question.id, ...difference }))
const repeated = (ids) => ids.toSorted().filter((id, index, sorted) => id === sorted[index - 1])

test.each([...new Set(filed.map(fullTopic))])('the cases of %s', (group) => {
  expect(filed.filter((one) => fullTopic(one) === group).flatMap((one) => failuresOf(one.case))).toEqual([])
})

test('case ids are unique', () => expect(repeated(cases.map(({ id }) => id))).toEqual([]))

describe('the spec', () => {
  const rules = pages.flatMap(({ text }) =>
    [...text.matchAll(/^- \*\*([A-Z]+-\d+)\*\* (.*)$/gm)].map(([, id, words]) => ({ id, words })),
  )
  const ids = rules.map(({ id }) => id)
  const shown = new Set(cases.flatMap(({ laws = [] }) => laws))

  test('has rules, with unique ids', () => {
    expect(ids.length).toBeGreaterThan(150)
    expect(repeated(ids)).toEqual([])
  })

  test('has a case for every rule that a case can express', () =>
    expect(rules.filter(({ id, words }) => !shown.has(id) && !words.endsWith('*(API)*')).map(({ id }) => id)).toEqual(
      [],
    ))

  test('has every rule that a case names, and every native case names one', () => {
    expect([...shown].filter((id) => !ids.includes(id))).toEqual([])
    expect(cases.filter(({ dialect, laws }) => dialect === 'native' && !laws?.length).map(({ id }) => id)).toEqual([])
  })

  test('has every rule that its pages and its laws cite', () => {
    const cited = pages.flatMap(({ text }) => [...text.matchAll(/`([A-Z]+-\d+)`/g)].map(([, id]) => id))
    expect(cited.filter((id) => !ids.includes(id))).toEqual([])
  })

  test('lists each of its pages', () => {
    const contents = pages.find(({ name }) => name === 'README.md').text
    expect(
      pages.map(({ name }) => name).filter((name) => name !== 'README.md' && !contents.includes(`(${name})`)),
    ).toEqual([])
  })

  test('marks the settings that each node type requires', () => {
    const rows = pages
      .find(({ name }) => name === 'nodes.md')
      .text.split('\n## ')[0]
      .matchAll(/^\| (`.*?) \|(.*?)\|/gm)
    const names = (cell, pattern) => [...cell.matchAll(pattern)].map(([, name]) => name).sort()
    const marked = [...rows].flatMap(([, types, settings]) =>
      names(types, /`(\w+)`/g).map((type) => [type, names(settings, /\*\*`(\w+)`/g)]),
    )
    const required = [...BUILT_IN_NODES].map(([type, { settings }]) => [type, Object.keys(settings.required).sort()])
    expect(Object.fromEntries(marked)).toEqual(Object.fromEntries(required))
  })

  const examples = pages.flatMap(({ name, text }) =>
    [...text.matchAll(/^```json case\n([^]*?)^```/gm)].map(([, json], index) => [name, index + 1, json]),
  )
  test.each(examples)('is right in %s, example %i', (_, __, json) => expect(failuresOf(JSON.parse(json))).toEqual([]))
})
