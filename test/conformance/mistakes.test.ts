import { expect, test } from 'vitest'
import { readCases, SHIPPED_SUITE } from '../../src/cli/conformance/cases.js'
import { readCase } from '../../src/conformance/case.js'
import { answerCase, differences, fuzz } from '../../src/conformance/index.js'
import { mistaken, REWRITES } from './mistakes.js'

// Only cases that run are used, so that no mistake is caught merely because its rewriting broke a document.
const cases = (await readCases([`${SHIPPED_SUITE}/native`]))
  .map((filed) => filed.case)
  .filter(({ op }) => op !== 'check')
const REFUSALS = ['WORKFLOW_INVALID', 'CASE_INVALID', 'TEMPLATE_REF_INVALID']

test.each(Object.keys(REWRITES))('the suite catches a runtime that %s', (name) => {
  const caught = cases.some(({ expect: expected, ...question }) => {
    if (REFUSALS.includes(expected.error) || JSON.stringify(REWRITES[name](question)) === JSON.stringify(question))
      return false
    const answer = mistaken(name)(question)
    return !REFUSALS.includes(answer.error) && differences(expected, answer).length > 0
  })
  expect(caught).toBe(true)
})

test.each([
  ['lets a loop make one pass too many', 1],
  ['ignores `reset`', 2],
])('fuzzing finds a runtime that %s, and shrinks the case', async (name, nodes) => {
  const { disagreement } = await fuzz(mistaken(name), { seed: 1, ops: ['run'] })
  const found = disagreement.case
  expect(found.workflow.nodes.length).toBeLessThanOrEqual(nodes)
  expect(JSON.stringify(found).length).toBeLessThan(600)
  expect(readCase(JSON.parse(JSON.stringify(found))).right).toEqual(found)
  expect(differences(found.expect, answerCase(found))).toEqual([])
  expect(differences(found.expect, mistaken(name)(found))).not.toEqual([])
})

test('fuzzing allows a runtime what the spec leaves open', async () => {
  function otherwise(question) {
    const given = JSON.stringify(question)
    const answer = JSON.parse(JSON.stringify(answerCase(question)), (key, value) =>
      key === 'message' && !given.includes(JSON.stringify(value)) ? 'its own words' : value,
    )
    return answer.status === 'failed' && /"(call|map)"/.test(given) ? { ...answer, visits: {} } : answer
  }
  expect(await fuzz(otherwise, { seed: 2, runs: 200 })).toEqual({ agreed: 200, declined: 0 })
})

test('fuzzing counts declined cases apart, and shrinks a crash', async () => {
  expect(await fuzz(() => ({ unsupported: true }), { seed: 3, runs: 10 })).toEqual({ agreed: 0, declined: 10 })
  const crashing = (question) => (question.template.includes('upper') ? question.nothing.there : answerCase(question))
  const { disagreement } = await fuzz(crashing, { seed: 3, ops: ['render'] })
  expect(disagreement).toMatchObject({
    case: { template: expect.stringMatching(/^.{0,24}$/) },
    trouble: expect.any(String),
  })
  expect([disagreement.case.state, disagreement.minimal]).toEqual([{}, true])
  expect((await fuzz(() => Promise.reject(new Error('gone')), { seed: 3 })).disagreement.minimal).toBe(false)
})

test('fuzzing ahead holds a bounded number of cases, and finds the same first difference', async () => {
  const forgetful = mistaken('ignores `strict`')
  let [open, most] = [0, 0]
  async function slow(question) {
    most = Math.max(most, ++open)
    await new Promise(setImmediate)
    open--
    return forgetful(question)
  }
  const options = { seed: 1, ops: ['condition'] }
  const result = await fuzz(slow, { ...options, ahead: 8 })
  expect([most, result.disagreement.minimal]).toEqual([8, true])
  expect(result).toEqual(await fuzz(forgetful, options))
})

test('fuzz refuses an op that it does not know', async () => {
  await expect(fuzz(answerCase, { seed: 1, ops: ['rendr'] })).rejects.toThrow('Did you mean "render"?')
})
