// Runs that commit 084466c saved, with the answers that it was given next and where it then ended.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { load, orThrow, reopen, resume } from '../../src/api/index.js'

const stored = readFileSync(new URL('../fixtures/runs.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

test.each(stored)('a run of $case goes on as it did', ({ dialect, workflow, workflows, run, answers, expect: end }) => {
  const program = orThrow(load(workflow, { dialect, workflows }))
  const goOn = (run, given) => orThrow(given === 'reopen' ? reopen(program, run) : resume(program, run, given))
  const { status, state, pending } = answers.reduce(goOn, run)
  expect({ status, state, pending }).toEqual(end)
})
