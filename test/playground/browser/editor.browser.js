// The template editor, in the playground and in an app of someone else's.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { build } from 'esbuild'
import { expect, onTestFinished, test } from 'vitest'
import { GREETING, usePlayground, textOf, textsOf } from './fixtures.js'

const { open } = usePlayground()

async function editing() {
  const visit = await open()
  const { page, paste, node, box, saved } = visit
  await paste(GREETING)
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
      await page.getByRole('option', { name, selected: true }).waitFor()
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
  await tags.dblclick()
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
  await page.locator('.template .cm-focused').waitFor()
})

const APP = `
  import { EditorView } from '@codemirror/view'
  import { templateEditor, templateProblems } from 'stepfold/editor'
  const options = { fields: ['name'], state: { name: 'Ada' }, filters: { shout: (value) => value + '!' } }
  const view = new EditorView({ doc: 'Hi {{name | shout}}', extensions: templateEditor(options), parent: document.body })
  globalThis.problems = () => templateProblems(view.state)`

test('stepfold/editor works in a bare app', async () => {
  const { outputFiles } = await build({ stdin: { contents: APP, resolveDir: '.' }, bundle: true, write: false })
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
