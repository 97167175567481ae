// An answer goes to the request that it was given for, and is never lost or sent unseen.
import { expect, test } from 'vitest'
import { textOf, textsOf, usePlayground, valueOf } from './fixtures.js'
import { isFirefox } from './launch.js'

const { open } = usePlayground()

const parallel = (second) => ({
  stepfold: 1,
  start: ['first', 'second'],
  nodes: [
    { id: 'first', type: 'human', prompt: 'One?', output_key: 'a' },
    { id: 'second', type: 'llm', prompt: 'Two?', output_key: 'b', ...second },
  ],
})

test('Run again gives an item its own answer, whichever step is looked at', async () => {
  const { page, example, node, box, button, downloaded } = await open()
  await example('Orchestrator and workers')
  for (const name of ['Run', 'Answer', 'write 2']) await button(name).click()
  await box('Answer to workers/write').fill('SECOND')
  await button('Answer').click()
  await valueOf(box('Answer to workers/write')).toBe('They move heat instead of making it.')
  await page.locator('.moment').first().click()
  const { text } = await downloaded(() => page.getByRole('button', { name: 'Save case' }).click())
  expect(JSON.parse(text).answers.plan).toHaveLength(1)

  await node('workers/write').click()
  await box('prompt').press('End')
  await page.keyboard.type(' Be brief.')
  await button('Run again').click()
  for (const section of [1, 3]) {
    await textOf(page.locator('.request .prose')).toMatch(new RegExp(`^Write section ${section}.*Be brief`))
    await button('Answer').click()
  }
  await textOf(page.locator('.callout')).toMatch(
    /How they work\nThey move heat[^]*Costs\nSECOND[^]*Cold climates\nTheir/,
  )
})

test('Run again does not give an approval to another tool call', async () => {
  const { page, example, node, box, button } = await open()
  await example('An agent whose tool calls are approved')
  await button('Run').click()
  const tool_calls = ['refund', 'find_order'].map((name) => ({ id: name, name, arguments: { order: 'A' } }))
  await box('Answer to think').fill(JSON.stringify({ tool_calls }))
  for (const name of ['Answer', 'approve 2', 'true']) await button(name).click()
  await node('end').click()
  await box('reply').fill('Bye')
  await button('Run again').click()
  await button('Run again').waitFor({ state: 'detached' })
  await textsOf(page.locator('.open-requests button')).toEqual(['approve 1', 'call 2'])
  await textOf(page.locator('.request .prose')).toContain('Call refund')
})

test.skipIf(isFirefox)('a double click or a held key answers one request', async () => {
  const { page, button, box } = await open()
  await button('Run').click()
  await button('Answer').dblclick()
  await box('Answer to critique').and(page.locator(':focus')).waitFor()
  for (const key of ['Control', 'Enter']) await page.keyboard.down(key)
  await page.locator('form[aria-label="Request of write"] :focus').waitFor()
  await page.keyboard.down('Enter')
  await textsOf(page.locator('.line').filter({ hasText: /got|failed/ })).toHaveLength(2)
})

test('an unsent answer outlasts a look at an earlier step, and the failure of another request', async () => {
  const { page, paste, box, button, status } = await open()
  await paste(parallel())
  await button('Run').click()
  await box('Answer to first').fill('Not sent yet')
  await page.locator('.moment').first().click()
  await button('Run').click()
  await valueOf(box('Answer to first')).toBe('Not sent yet')
  await button('second').click()
  await page.getByRole('radio', { name: 'Failure' }).check()
  await button('Make it fail').click()
  await status('failed')
  for (const name of ['Answer differently', 'first']) await button(name).click()
  await valueOf(box('Answer to first')).toBe('Not sent yet')
})

test('two open requests leave the steps and the button in view', async () => {
  const { page, paste, button } = await open()
  await paste(parallel({ prompt: 'A long prompt. '.repeat(100) }))
  for (const name of ['Run', 'second']) await button(name).click()
  const [send, outcome, steps] = await Promise.all(
    [button('Answer'), page.locator('.outcome'), page.locator('.past')].map((one) => one.boundingBox()),
  )
  expect(send.y + send.height).toBeLessThan(outcome.y + outcome.height)
  expect(steps.height).toBeGreaterThan(80)
})

test('an answer that breaks the schema comes back with the cause', async () => {
  const { page, paste, box, button } = await open()
  await paste(parallel({ schema: { type: 'object', required: ['score'] }, retry: true }))
  for (const name of ['Run', 'second']) await button(name).click()
  await box('Answer to second').fill('{"scor": 1}')
  await button('Answer').click()
  await textOf(page.locator('.request .complaint')).toMatch(/OUTPUT_INVALID.*score/)
  await valueOf(box('Answer to second')).toBe('{"scor": 1}')
})

test("what is prefilled is marked as the example's, and typing replaces it, token counts and all", async () => {
  const { page, box, button } = await open()
  await button('Run').click()
  await textOf(page.locator('.request')).toMatch(/The example’s answer and meta[^]*total_tokens/)
  await box('Answer to write').click()
  await page.keyboard.type('Mine')
  await valueOf(box('Answer to write')).toBe('Mine')
  await textOf(page.locator('.request')).not.toMatch(/example|total_tokens/)
  await button('Answer').click()
  await box('Answer to critique').waitFor()
  await button('Answer').click()
  await textOf(page.locator('.request')).toContain('The example’s failure')
})

test('a deadline passes with one click', async () => {
  const { page, paste, button } = await open()
  await paste({ stepfold: 1, nodes: [{ id: 'ask', type: 'human', prompt: 'Well?', timeout: 60 }] })
  for (const name of ['Run', 'Let the deadline pass']) await button(name).click()
  await textOf(page.locator('.callout b')).toBe('TIMEOUT')
})

test("stepfold's own fields are listed apart from the user's", async () => {
  const { page, button, region, status } = await open()
  await button('Play with the example’s answers').click()
  await status('done')
  await textOf(region('State')).not.toMatch(/__loop_iterations|decision_/)
  await page.getByText('Kept by stepfold').click()
  await textOf(region('State')).toContain('__loop_iterations')
})
