// A case only demands that its codes are among those found. Those tagged `all-findings` list every one, so they also
// guard against false alarms.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { check } from '../../src/api/index.js'

const spec = new URL('../../spec/', import.meta.url)
const read = (path) => readFileSync(new URL(path, spec), 'utf8')
const cases = read('cases/native/findings.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .filter(({ tags }) => tags?.includes('all-findings'))

test.each(cases)('$id has no other finding', ({ workflow, workflows, expect: { errors = [], warnings = [] } }) =>
  expect(
    check(workflow, { workflows })
      .map(({ code }) => code)
      .sort(),
  ).toEqual([...errors, ...warnings].sort()),
)

test.each([
  ['no-path-member', 'The schema of "o" allows no member "totl". Did you mean "total"?'],
  ['never-misspelt-member', 'Did you mean "total"?'],
  ['no-path-nested', 'The schema of "customer" of "o" allows no member "nme". Did you mean "name"?'],
  ['no-path-length-of-a-list', 'Use the filter length.'],
  ['no-path-in-pluck', 'an item of "o" allows no member "prize". Did you mean "price"?'],
  ['path-in-schema-none', 'Text is never parsed'],
  ['whole-state', 'not the whole state'],
  ['suspect-if', '{{vip | if('],
  ['suspect-for', '{{items | each('],
  ['suspect-key', 'parse_json'],
  ['suspect-json-body', 'Write it as an object'],
  ['defeated-empty-list', '"reset": true'],
  ['twice-by-a-child', 'in another field'],
  ['two-stops-on-error', 'one stop node'],
  ['continue-to-two-stages-direct', 'one goes back to "research" and another to "draft"'],
])('%s says what to write instead', (name, advice) => {
  const line = read('cases/native/findings.jsonl')
    .split('\n')
    .find((one) => one.includes(`"native-findings-${name}"`))
  expect(check(JSON.parse(line).workflow)[0].message).toContain(advice)
})
