// All that is typed is in the draft at once, under one undo history.
import { expect, test } from 'vitest'
import { GREETING, textOf, usePlayground, valueOf } from './fixtures.js'
import { isFirefox } from './launch.js'

const { open } = usePlayground()

async function openGreeting(text = GREETING) {
  const visit = await open()
  await visit.paste(text)
  await visit.node('greet').click()
  return {
    ...visit,
    savedByKey: async () => (await visit.downloaded(() => visit.page.keyboard.press('Control+s'))).text,
  }
}

test("Ctrl+S and a reload keep what is typed in a setting or a field's name", async () => {
  const { page, box, tab, savedByKey } = await openGreeting(
    GREETING.replace('    next: end', '    model: old\n    next: end'),
  )
  await box('model').fill('new')
  expect(await savedByKey()).toContain('model: new')
  await tab('State schema')
  await box('Name of input').press('End')
  await page.keyboard.type('_text')
  await page.reload()
  await tab('State schema')
  await valueOf(box('Name of input_text')).toBe('input_text')
})

test('a name that is empty or taken is not written', async () => {
  const { page, box, tab, region, savedByKey } = await openGreeting()
  await tab('State schema')
  await box('Name of said').press('End')
  for (let presses = 0; presses < 4; presses++) await page.keyboard.press('Backspace')
  await textOf(region('Edit')).toContain('A field needs a name.')
  await page.keyboard.type('lead')
  await textOf(region('Edit')).toContain('already has a field "lead"')
  expect(await savedByKey()).toBe(GREETING)
})

test('one history undoes a prompt, a rename and the source, from any box', async () => {
  const { page, box, tab, button, saved } = await openGreeting()
  await box('prompt').press('End')
  await page.keyboard.insertText(' Now.')
  await tab('State schema')
  await box('Name of input').fill('text')
  await page.keyboard.press('Control+z')
  await valueOf(box('Name of input')).toBe('input')
  expect((await saved()).text).toBe(GREETING.replace("}}.'", "}}. Now.'"))
  await tab('Source')
  await box('Workflow source').press('Control+z')
  expect((await saved()).text).toBe(GREETING)
  expect(await button('Undo').getAttribute('aria-disabled')).toBe('true')
  await tab('Node')
  await box('prompt').press('Control+Shift+z')
  await textOf(box('prompt')).toContain('Now.')
})

test('Revert can be undone after another workflow and a reload', async () => {
  const { page, node, box, button, example, saved } = await open()
  await node('hold').click()
  await box('reply').fill('My edit')
  await button('Revert').click()
  await example('Orchestrator and workers')
  await page.reload()
  await example('Draft and critique')
  await button('Undo').click()
  expect((await saved()).text).toContain('My edit')
})

test.skipIf(isFirefox)("a double click on a field's cross removes one field", async () => {
  const { tab, button, saved } = await openGreeting(GREETING.replace('state:\n', 'state:\n  one: {}\n  two: {}\n'))
  await tab('State schema')
  await button('Remove one').dblclick()
  expect((await saved()).text).toBe(GREETING.replace('state:\n', 'state:\n  two: {}\n'))
})

test('a number that is emptied and retyped is a number', async () => {
  const { page, node, box, region, saved } = await open()
  await node('good_enough').click()
  await box('max_steps').fill('')
  await textOf(region('Edit').locator('.complaint')).toContain('number')
  await node('write').click()
  await node('good_enough').click()
  await box('max_steps').click()
  await page.keyboard.type('12')
  await textOf(region('Check')).toContain('No errors')
  expect((await saved()).text).toMatch(/max_steps: 12\b/)
})

test.each(['|', '>'])(
  'a prompt in a %s block keeps its style, its comment and its lines as it is typed in',
  async (style) => {
    const text = GREETING.replace(/prompt: .*/, `prompt: ${style}  # why\n      Say hello\n      kindly`)
    const { page, box, savedByKey } = await openGreeting(text)
    await box('prompt').press('Control+End')
    await page.keyboard.press('ArrowLeft')
    await page.keyboard.type(' and: # soon')
    expect(await savedByKey()).toBe(text.replace('kindly', 'kindly and: # soon'))
  },
)
