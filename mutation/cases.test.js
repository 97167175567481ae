// The cases, without the reading and checking that test/cases.test.ts does first, which each mutant would pay for.
import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { answerCase, differences } from '../src/conformance/index.js'

const FOLDER = 'spec/cases/native'

test.each(readdirSync(FOLDER))('%s', (file) => {
  for (const line of readFileSync(`${FOLDER}/${file}`, 'utf8').trimEnd().split('\n')) {
    const { expect: expected, ...question } = JSON.parse(line)
    expect(differences(expected, answerCase(question)), question.id).toEqual([])
  }
})
