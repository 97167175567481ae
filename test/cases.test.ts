import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { answerCase } from '../src/conformance/answer.js'
import { differences } from '../src/conformance/compare.js'

const folder = new URL('../spec/cases/', import.meta.url)
const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.jsonl'))

test.each(files)('the cases of %s', (file) => {
  const cases = readFileSync(new URL(file, folder), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const failures = cases.flatMap(({ expect: expected, ...given }) =>
    differences(expected, answerCase(given)).map((difference) => ({ id: given.id, ...difference })),
  )
  expect(failures).toEqual([])
})
