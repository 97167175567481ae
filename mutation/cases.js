// Each native case as a test of its own, so that a mutant meets only the cases that reach it.
import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { answerCase, differences } from '../src/conformance/index.ts'

const FOLDER = 'spec/cases/native'

for (const file of readdirSync(FOLDER)) {
  const lines = readFileSync(`${FOLDER}/${file}`, 'utf8').trimEnd().split('\n')
  lines.forEach((line, index) =>
    test(`${file}:${index + 1}`, () => {
      const { expect: expected, ...question } = JSON.parse(line)
      expect(differences(expected, answerCase(question))).toEqual([])
    }),
  )
}
