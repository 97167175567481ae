// The tables of docs/format.md are held to the definitions.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { check } from '../src/api/index.js'
import { OPERATOR_NAMES } from '../src/condition/operators.js'
import { Field } from '../src/dialects/native/document.js'
import { BUILT_IN_NODES } from '../src/nodes/builtin.js'
import { sharedSettings } from '../src/nodes/wrappers/effect.js'
import { listForms } from '../src/template/filter.js'
import { FILTER_HELP } from '../src/template/filters/help.js'
import { nativeFilters } from '../src/template/filters/native.js'

const page = readFileSync(new URL('../docs/format.md', import.meta.url), 'utf8')
const code = (text) => `\`${text}\``

/** The cells of the table whose first heading is this one. */
const readTable = (heading) =>
  page
    .slice(page.indexOf(`\n| ${heading} |`))
    .split('\n\n')[0]
    .split('\n')
    .slice(3)
    .map((row) =>
      row
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    )

test('the table of filters has each form, with its types and its help', () => {
  const rows = [...nativeFilters].flatMap(([name, filter]) =>
    listForms(name, filter).map((form, at) => {
      const { takes = ['any'] } = at === 0 ? filter : filter.overload
      return [code(form), takes.join(', '), FILTER_HELP[name][at]]
    }),
  )
  expect(readTable('filter').toSorted()).toEqual(rows.toSorted())
})

test('the table of nodes has each type, with its settings and its default output', () => {
  const rows = [...BUILT_IN_NODES].map(([type, { settings, output }]) => [
    code(type),
    [
      ...Object.keys(settings.required).map((key) => `**${code(key)}**`),
      ...Object.keys(settings.optional).map(code),
    ].join(', '),
    output ? code(output('<id>')) : '',
  ])
  expect(readTable('type').map(([type, settings, , output]) => [type, settings, output])).toEqual(rows)
})

test.each([
  ['setting', sharedSettings(BUILT_IN_NODES.get('llm'))],
  ["a field's", Field.optional],
])('the table headed "%s" has each key', (heading, members) =>
  expect(
    readTable(heading)
      .map(([key]) => key)
      .toSorted(),
  ).toEqual(Object.keys(members).map(code).toSorted()),
)

test('each operator is named', () => expect(OPERATOR_NAMES.filter((name) => !page.includes(code(name)))).toEqual([]))

test('the references and the invariants that it shows are valid', () => {
  const shown = page.slice(page.indexOf('| write |')).split('\n\n')[0]
  const references = [...shown.matchAll(/`(\{\{\w.*?\}\})`/g)].map(([, source]) => source.replaceAll('\\|', '|'))
  const { invariants } = parse(/```yaml\n(invariants:.*?)```/s.exec(page)[1])
  const findings = check({ stepfold: 1, invariants, nodes: [{ id: 'refund', type: 'stop', reply: references }] })
  expect([references.length, findings.filter(({ severity }) => severity === 'error')]).toEqual([7, []])
})
