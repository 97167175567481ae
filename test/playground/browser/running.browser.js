// Running, stepping, answering and going back.
import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { GREETING, markOf, usePlayground, textOf, textsOf } from './fixtures.js'
import { CLI } from './launch.js'

const { open, write } = usePlayground()

test('a run is stepped, answered, taken back, made to fail, and saved as a case that passes', async () => {
  const { page, paste, node, box, button, status, region, downloaded } = await open()
  await paste(GREETING)
  await box('Chat message').fill('hello')
  await box('Initial state JSON').fill('{"lead": {"name": "Bo"}}')
  await button('Step').click()
  await markOf(node('greet')).toBe('waiting')
  await textOf(page.locator('.request .prose')).toBe('Greet BO.')
  await textOf(region('State')).toMatch(/input\s+"hello"/)
  await box('Answer to greet').fill('Hi Bo')
  await button('Answer').click()
  await markOf(node('end')).toBe('active')
  await textsOf(region('State').locator('.changed')).toEqual([expect.stringMatching(/said\s+"Hi Bo"/)])
  await button('Step').click()
  await status('done')
  await textOf(page.locator('.callout')).toMatch(/Reply\s+Hi Bo/)

  await page.getByRole('button', { name: /greet got/ }).click()
  await textOf(region('State')).not.toContain('reply')
  await button('Answer differently').click()
  expect(await box('Answer to greet').inputValue()).toBe('Hi Bo')
  await page.getByRole('radio', { name: 'Failure' }).check()
  await page.getByLabel('Code of the failure').fill('TIMEOUT')
  await button('Make it fail').click()
  await markOf(node('greet')).toBe('failed')
  await textOf(page.getByRole('list', { name: 'Steps' })).not.toContain('Hi Bo')

  const { name, text } = await downloaded(() => page.getByRole('button', { name: 'Save case' }).click())
  expect(JSON.parse(text)).toMatchObject({
    op: 'run',
    input: { input: 'hello' },
    expect: { status: 'failed', error: 'TIMEOUT' },
  })
  const tested = spawnSync(process.execPath, [CLI, 'test', write(name, text)], { encoding: 'utf8' })
  expect(tested.status, tested.stdout + tested.stderr).toBe(0)
})

test('a bad input or answer is refused with its reason, and what was typed stays', async () => {
  const { page, box, button } = await open()
  const alert = page.getByRole('alert')
  await box('Initial state JSON').fill('{"draft": 1,}')
  await button('Run').click()
  await textOf(alert).toBe('Initial state JSON, line 1, column 13: JSON allows no comma before "}".')
  await box('Initial state JSON').fill('{"drat": "x"}')
  await button('Run').click()
  await textOf(alert).toMatch(/FIELD_UNKNOWN.*Did you mean "draft"/)
  await page.getByRole('button', { name: 'Paste' }).click()
  await box('Workflow text').fill(
    '{"stepfold": 1, "nodes": [{"id": "age", "type": "human", "prompt": "Age?", "schema": {"type": "integer"}}]}',
  )
  await button('Open it').click()
  await button('Run').click()
  await box('Answer to age').fill('"old"')
  await button('Answer').click()
  await textOf(alert).toContain('refused')
  expect(await box('Answer to age').inputValue()).toBe('"old"')
})

test('an edited workflow is run again with the same answers', async () => {
  const { page, paste, node, box, button } = await open()
  await paste(GREETING)
  await button('Run').click()
  await box('Answer to greet').fill('Hi')
  await button('Answer').click()
  await node('end').click()
  await box('reply').press('End')
  await page.keyboard.type('!')
  await button('Run again').click()
  await textOf(page.locator('.callout')).toMatch(/Reply\s+Hi!/)
})

test('a route is played with one click', async () => {
  const { page, tab, node, status } = await open()
  await tab('Routes')
  await page.getByRole('button', { name: /^Fails with STOPPED at give_up/ }).click()
  await markOf(node('give_up')).toBe('failed')
  await page
    .getByRole('button', { name: /^Done at hold/ })
    .first()
    .click()
  await status('done')
  await markOf(node('hold')).toBe('visited')
})

test('an endless workflow comes to rest, and can go on', async () => {
  const { page, paste, button } = await open()
  const endless = { stepfold: 1, limits: { max_steps: 1e9 }, nodes: [{ id: 'spin', type: 'join', next: 'spin' }] }
  await paste(endless)
  for (const steps of ['1000', '2000']) {
    await button('Run').click()
    await textOf(page.locator('[aria-current] .number')).toBe(steps)
    await textOf(page.locator('.callout')).toContain('Paused after')
  }
  await page.getByRole('tab', { name: 'Source' }).click()
  await page.getByRole('textbox', { name: 'Workflow source' }).press('Control+End')
  await page.keyboard.press('ArrowLeft')
  await page.keyboard.insertText(', "name": "Edited"')
  await button('Run again').click()
  await textOf(page.locator('[aria-current] .number')).toBe('1000')
})
