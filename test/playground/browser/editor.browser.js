// The template editor, in the playground and in an app of someone else's.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { build } from 'esbuild'
import { expect, onTestFinished, test } from 'vitest'
import { GREETING, NEURON, SUPERSTEP, usePlayground, textOf, textsOf } from './fixtures.js'
import { isFirefox } from './launch.js'

const { open } = usePlayground()

async function editing(workflow = GREETING) {
  const visit = await open()
  const { page, paste, node, box, saved } = visit
  await paste(workflow)
  await node('greet').click()
  await box('prompt').press('End')
  return {
    ...visit,
    tags: page.locator('.cm-template-tag'),
    opened: page.locator('.cm-template-text'),
    preview: page.locator('.cm-template-preview'),
    offers: page.locator('.cm-tooltip-autocomplete li'),
    prompt: async () => /prompt: '(.*)' # why/.exec((await saved()).text)[1],
    async accept(name) {
      const option = page.getByRole('option', { name, selected: true })
      // CodeMirror hides a list by moving it off the screen.
      await expect.poll(async () => (await option.boundingBox()).y).toBeGreaterThan(0)
      // CodeMirror ignores keys for a moment after its list opens.
      await page.waitForTimeout(150)
      await page.keyboard.press('Enter')
    },
  }
}

test('braces offer the fields and a bar the filters, each with help; the preview follows the state', async () => {
  const { page, tags, preview, offers, accept, prompt, box } = await editing()
  await textsOf(tags).toEqual(['lead.name | upper'])
  await textOf(preview).toBe('Greet ADA.')
  await page.keyboard.type(' {{')
  await textsOf(offers).toEqual(['inputstring', 'leadobject', 'saidstring', 'replyany'])
  await accept(/^input/)
  await page.keyboard.type(' |')
  await textsOf(offers).toContain('upperThe text in capitals.')
  await page.keyboard.type(' def')
  await accept(/^default/)
  await page.keyboard.type('none')
  await page.keyboard.press('Enter')
  await textsOf(tags).toEqual(['lead.name | upper', 'input | default("none")'])
  await textOf(preview).toBe('Greet ADA. none')
  await box('Chat message').fill('tea')
  await textOf(preview).toBe('Greet ADA. tea')
  expect(await prompt()).toBe('Greet {{state.lead.name | upper}}. {{state.input | default("none")}}')
})

test('a tag opens as text by a double click or by the keyboard, and is deleted whole', async () => {
  const { page, tags, opened, prompt } = await editing()
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  await (isFirefox ? tags.click().then(() => press('Enter')) : tags.dblclick())
  await textsOf(opened).toEqual(['{{state.lead.name | upper}}'])
  await page.keyboard.type('|trim}}')
  await textsOf(tags).toEqual(['lead.name | upper | trim'])
  await press('F2')
  await textsOf(opened).toEqual(['{{state.lead.name | upper|trim}}'])
  await press('Escape', 'Shift+ArrowLeft')
  await textsOf(opened).toEqual([])
  await press('Enter')
  await textsOf(tags).toEqual([])
  await press('Escape', 'Backspace')
  expect(await prompt()).toBe('Greet .')
})

test('a missing field and an unknown filter are red, and Save lists each', async () => {
  const { page, button, downloaded } = await editing()
  await page.keyboard.type(' {{state.nope}} {{state.input | shout}}')
  const red = page.locator('.cm-template-invalid')
  await textsOf(red).toEqual(['nope', 'input | shout'])
  expect(await red.first().evaluate((tag) => tag.ownerDocument.defaultView.getComputedStyle(tag).color)).toBe(
    'rgb(196, 38, 46)',
  )
  await page.keyboard.press('Control+s')
  await textsOf(page.getByRole('dialog').getByRole('listitem')).toEqual([
    expect.stringContaining('no field "nope"'),
    expect.stringContaining('Unknown filter "shout"'),
  ])
  expect((await downloaded(() => button('Save anyway').click())).text).toContain('{{state.nope}}')
  await page.getByRole('tab', { name: 'State schema' }).click()
  await button('Save').click()
  await page.getByRole('dialog').getByRole('button', { name: /shout/ }).click()
  await expect.poll(() => page.evaluate('document.activeElement.ariaLabel')).toBe('prompt')
})

const withPrompt = (prompt) => GREETING.replace('Greet {{state.lead.name | upper}}.', prompt)

test.each([
  ['{"a": {"n": }}', 2, '{"a": {"n": {{state.input}}}}'],
  ['{"user": {"name": ""}}', 3, '{"user": {"name": "{{state.input}}"}}'],
])('in %s, a picked field gets braces of its own, and so does a typed one', async (text, back, expected) => {
  const { page, accept, prompt, box } = await editing(withPrompt(text))
  for (const finish of [() => accept(/^input/), () => page.keyboard.type('put}}')]) {
    await box('prompt').press('Control+a')
    await page.keyboard.insertText(text)
    for (let presses = 0; presses < back; presses++) await page.keyboard.press('ArrowLeft')
    await page.keyboard.type('{{state.in')
    await finish()
    expect(await prompt()).toBe(expected)
  }
})

test('a pick replaces the whole word, and typing steps over what it added', async () => {
  const { page, accept, prompt } = await editing(withPrompt('Hi'))
  await page.keyboard.type(' {{state.input')
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press('ArrowLeft')
  await page.keyboard.press('Control+Space')
  await accept(/^input/)
  await page.keyboard.type(' | def')
  await accept(/^default/)
  await page.keyboard.type('none") | def')
  await accept(/^default/)
  await page.keyboard.type('"again")}}!')
  expect(await prompt()).toBe('Hi {{state.input | default("none") | default("again")}}!')
})

const ORDER = `  order:
    default: { lines: [{ price: 2.5, qty: 2 }, { price: 1, qty: 1 }], "ship to": Oslo }
    schema: { properties: { coupon: { type: string, description: A code } } }
nodes:`

test('the new language is completed, with members from the schema, and previewed', async () => {
  const { page, accept, prompt, offers, preview, tags } = await editing(withPrompt('Pay').replace('nodes:', ORDER))
  await page.keyboard.type(' {{order.')
  await textsOf(offers).toContain('couponstring: A code')
  const steps = [
    ['lin', /^lines/],
    [' | eac', /^each/],
    ['{{it', /^item/],
    ['.pr', /^price/],
    [' | tim', /^times/],
    ['item.q', /^qty/],
    [')}}") | su', /^sum/],
    ['}} to {{order.sh', /^ship to/],
  ]
  for (const [typed, name] of steps) {
    await page.keyboard.type(typed)
    await accept(name)
  }
  await page.keyboard.press('Enter')
  await textOf(preview).toBe('Pay 6 to Oslo')
  await textsOf(tags).toEqual(['order.lines | each("{{item.price | times(item.qty)}}") | sum', 'order["ship to"]'])
  expect(await prompt()).toBe(
    'Pay {{order.lines | each("{{item.price | times(item.qty)}}") | sum}} to {{order["ship to"]}}',
  )
})

test.each([
  ['Superstep', SUPERSTEP, '{{state.topc}}', '.cm-template-invalid', 'topc'],
  ['Superstep', SUPERSTEP, '{{input}}', '.cm-template-warning', '{{input}}'],
  ['Studio', NEURON, '{{input | upper}}', '.cm-template-warning', '{{input | upper}}'],
])('in a %s file, %#, the marks are those of Findings', async (_, workflow, typed, mark, marked) => {
  const { page, paste, node, box, region } = await open()
  await paste(workflow)
  await node('ask').click()
  await box('prompt').press('End')
  await page.keyboard.insertText(` ${typed} `)
  await textsOf(page.locator(mark)).toEqual([marked])
  await textOf(region('Check')).toContain(await page.locator(mark).getAttribute('title'))
})

test('a Studio file is offered no filters', async () => {
  const { page, paste, node, box, region } = await open()
  await paste(NEURON)
  await node('ask').click()
  await box('prompt').press('End')
  await page.keyboard.type(' {{inp')
  await page.getByRole('option', { name: /^input/ }).waitFor()
  await page.keyboard.type('ut | ')
  await page.locator('.cm-tooltip-autocomplete').waitFor({ state: 'detached' })
  await textOf(region('Edit')).not.toContain('filters')
})

const APP = `
  import { EditorView } from '@codemirror/view'
  import { templateEditor, templateProblems } from 'stepfold/editor'
  const options = { fields: ['name'], state: { name: 'Ada' }, filters: { shout: (value) => value + '!' } }
  const view = new EditorView({ doc: 'Hi {{name | shout}}', extensions: templateEditor(options), parent: document.body })
  globalThis.problems = () => templateProblems(view.state)`

test('stepfold/editor works in a bare app', async () => {
  const { outputFiles } = await build({
    logLevel: 'error',
    stdin: { contents: APP, resolveDir: '.' },
    bundle: true,
    write: false,
  })
  const html = '<!doctype html><meta charset="utf-8"><body><script src="/app.js"></script>'
  const server = createServer(({ url }, reply) => reply.end(url === '/app.js' ? outputFiles[0].text : html))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close())
  const { page } = await open({ url: `http://127.0.0.1:${server.address().port}/` })
  await textOf(page.locator('.cm-template-preview')).toBe('Hi Ada!')
  await page.getByRole('textbox').press('End')
  await page.keyboard.type('{{nmae}}')
  expect(await page.evaluate('problems()')).toEqual([
    { message: 'The state has no field "nmae". Did you mean "name"?', start: 19, end: 27 },
  ])
})
