// Choosing, opening, editing and saving a workflow.
import { readdirSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { fingerprint } from '../../../src/value/fingerprint.js'
import { GREETING, NEURON, usePlayground, SUPERSTEP, textOf, textsOf, valueOf } from './fixtures.js'
import { startServer } from './launch.js'

const { open, write } = usePlayground()

const drop = (page, name, text, type = '') =>
  page.evaluate(
    ([name, text, type]) => {
      const dataTransfer = new globalThis.DataTransfer()
      dataTransfer.items.add(new File([text], name, { type }))
      globalThis.dispatchEvent(new globalThis.DragEvent('drop', { dataTransfer, cancelable: true }))
    },
    [name, text, type],
  )

test('every example is listed, drawn, and plays with its answers', async () => {
  const { page, button, status } = await open()
  await page.locator('.node').first().waitFor()
  const titles = await page.locator('optgroup[label=Examples] option').allTextContents()
  // The one more is the manual's refund.
  expect(titles).toHaveLength(
    readdirSync('spec/examples').filter((name) => /^[^.]+\.\w+$/.test(name) && !name.endsWith('.md')).length + 1,
  )
  for (const label of titles) {
    await page.getByLabel('Workflow', { exact: true }).selectOption({ label })
    await button('Play with the example’s answers').click()
    await status('done')
    await page.locator('.node[data-mark=visited]').first().waitFor()
  }
})

test.each([
  ['neuron', NEURON],
  ['superstep', SUPERSTEP],
])('a pasted %s workflow is drawn, edited, run and saved', async (dialect, workflow) => {
  const { page, paste, node, box, button, status, saved } = await open()
  await paste(workflow)
  await textOf(page.getByLabel('Dialect').locator('option').first()).toBe(`${dialect} (detected)`)
  await node('ask').click()
  await box('prompt').press('End')
  await page.keyboard.type(' {{inp')
  await page.getByRole('option', { name: /^input/, selected: true }).click()
  await box('Chat message').fill('tea')
  await button('Run').click()
  await textOf(page.locator('.request .prose')).toBe('Is tea right? tea')
  await box('Answer to ask').fill('yes')
  await button('Answer').click()
  await status('done')
  const reference = dialect === 'neuron' ? '{{input}}' : '{{state.input}}'
  expect(await saved()).toEqual({
    name: 'pasted.json',
    text: JSON.stringify(workflow).replace('right?', `right? ${reference}`),
  })
})

test('a file from Windows opens, and is saved with its line ends', async () => {
  const { page, button, node, saved } = await open()
  const text = GREETING.replaceAll('\n', '\r\n')
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Open').click()])
  await chooser.setFiles(write('greeting.yaml', Buffer.from(`\uFEFF${text}`, 'utf16le')))
  await node('greet').waitFor()
  expect(await saved()).toEqual({ name: 'greeting.yaml', text })
})

test("the command line's file opens with its children, and a change on the disk hides no edit", async () => {
  const main = { stepfold: 1, nodes: [{ id: 'sub', type: 'call', workflow: 'kid' }] }
  const file = write('main.json', JSON.stringify(main))
  const server = await startServer(file, '--dialect', 'native', '--with', `kid=${write('kid.yaml', GREETING)}`)
  onTestFinished(server.stop)
  const { page, node, box, region } = await open(server)
  await node('sub/greet').click()
  await textOf(region('Edit')).toMatch(/in kid\.yaml[^]*lead\.name/)
  expect(await page.getByLabel('Dialect').inputValue()).toBe('native')
  await box('Chat message').fill('mine')
  write('main.json', JSON.stringify(main).replace('sub', 'renamed'))
  await page.reload()
  await node('renamed').waitFor()
  await page
    .getByLabel('Workflow', { exact: true })
    .selectOption(await page.locator('optgroup[label^=Kept] option').getAttribute('value'))
  await node('sub').waitFor()
  expect(await box('Chat message').inputValue()).toBe('mine')
})

test('a child is added from a file, once', async () => {
  const { page, paste, button, node, region } = await open()
  await paste('{stepfold: 1, nodes: [{id: sub, type: call, workflow: kid}]}')
  await textOf(region('Check')).toContain('Add its file under Children.')
  await button('Children').click()
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Add a file').click()])
  await chooser.setFiles(write('kid.yaml', GREETING))
  await node('sub/greet').waitFor()
  for (const name of ['kid.yaml', 'other.yaml']) await drop(page, name, GREETING)
  await textsOf(page.locator('dialog .file')).toEqual(['kid.yaml', 'other.yaml'])
  await node('sub').waitFor()
})

test('a picture is not a workflow', async () => {
  const { page } = await open()
  await drop(page, 'shot.png', '\u0089PNG\u0001', 'image/png')
  await textOf(page.getByLabel('Notice')).toContain('shot.png is not a workflow')
})

test("a change to a child's file leaves the edits to its parent", async () => {
  const file = write('parent.yaml', 'stepfold: 1\nnodes: [{ id: sub, type: call, workflow: kid, output_key: got }]\n')
  const server = await startServer(file, '--with', `kid=${write('kid.yaml', GREETING)}`)
  onTestFinished(server.stop)
  const { page, node, box } = await open(server)
  await node('sub').click()
  await box('output_key').fill('edited')
  write('kid.yaml', GREETING.replaceAll('greet', 'hail'))
  await page.reload()
  await node('sub/hail').waitFor()
  await node('sub').click()
  await valueOf(box('output_key')).toBe('edited')
})

test('edits that the first release stored for a file with children are still there', async () => {
  const text = 'stepfold: 1\nnodes: [{ id: sub, type: call, workflow: kid }]\n'
  const server = await startServer(write('old.yaml', text), '--with', `kid=${write('kid.yaml', GREETING)}`)
  onTestFinished(server.stop)
  const { page, node } = await open(server)
  const files = { name: 'old.yaml', text, children: [{ id: 'kid', name: 'kid.yaml', text: GREETING }] }
  const draft = { ...files, text: text.replace('sub', 'mine'), original: text, crlf: false, message: '', input: '{}' }
  await page.evaluate(
    `localStorage.setItem('stepfold:draft:${fingerprint(files)}', ${JSON.stringify(JSON.stringify(draft))})`,
  )
  await page.reload()
  await node('mine/greet').waitFor()
})

test('a bad edit keeps the graph, survives a reload, and can be reverted and brought back', async () => {
  const { page, paste, tab, box, node, region, button, saved } = await open()
  await paste(GREETING)
  await tab('Source')
  await box('Workflow source').press('Control+End')
  await page.keyboard.type('oops: [')
  await textOf(region('Check')).toContain('FILE_INVALID')
  await node('greet').waitFor()
  await page.reload()
  await textOf(region('Check')).toContain('FILE_INVALID')
  await button('Revert').click()
  await node('greet').waitFor()
  expect((await saved()).text).toBe(GREETING)
  await button('Undo').click()
  await tab('Source')
  await textOf(box('Workflow source')).toContain('oops: [')
})

test('an edit survives a reload in the middle of typing, and a visit to another workflow', async () => {
  const { page, node, box } = await open()
  await node('hold').click()
  await box('reply').press('End')
  await page.keyboard.type(' Sorry.')
  await page.reload()
  const picker = page.getByLabel('Workflow', { exact: true })
  await picker.selectOption({ index: 0 })
  await picker.selectOption({ label: 'Draft and critique' })
  await node('hold').click()
  await textOf(box('reply')).toBe('Not published. Sorry.')
})

test("two tabs on one workflow lose none of each other's edits", async () => {
  const { page, box } = await open()
  const other = await page.context().newPage()
  await other.goto(page.url())
  await other.getByRole('textbox', { name: 'Chat message' }).fill('from the other tab')
  await expect.poll(() => box('Chat message').inputValue()).toBe('from the other tab')
})

test('the state schema is edited in place, comments kept', async () => {
  const { page, paste, tab, box, button, region, saved } = await open()
  await paste(GREETING)
  await tab('State schema')
  await box('Name of a new field').fill('note')
  await button('Add field').click()
  await page.getByLabel('Reducer of note').selectOption('append')
  await textOf(region('Check')).toContain('REDUCER_INVALID')
  await page.getByLabel('Type of note').selectOption('list')
  await box('Name of note').fill('notes')
  await box('Name of note').press('Enter')
  await button('Remove lead').click()
  await textOf(region('Check')).toContain('no field "lead"')
  await button('Undo').click()
  expect((await saved()).text).toBe(GREETING.replace('nodes:', '  notes: { type: list, reducer: append }\nnodes:'))
})

test('findings appear while typing, and lead to their node', async () => {
  const { page, paste, tab, box, node, region } = await open()
  await paste(GREETING)
  await tab('Source')
  await box('Workflow source').press('Control+End')
  await page.keyboard.insertText("  - { id: lost, type: stop, reply: '{{state.nope}}' }")
  await textsOf(region('Check').locator('code')).toEqual(['TEMPLATE_REF_INVALID', 'UNREACHABLE'])
  await tab('State schema')
  await page.getByRole('button', { name: /no field "nope"/ }).click()
  await expect.poll(() => node('lost').getAttribute('aria-pressed')).toBe('true')
  await textOf(page.locator('.cm-focused .cm-template-invalid')).toBe('nope')
})

test('workflow text is never treated as HTML', async () => {
  const { page, paste, node, box, button, status, tab } = await open()
  const markup = '<img src=x><b id=marked>bold</b>'
  await paste({
    stepfold: 1,
    name: markup,
    description: markup,
    nodes: [
      {
        id: markup,
        type: 'decide',
        prompt: `${markup} {{input}}`,
        choices: [markup, 'b'],
        next: { [markup]: 'end', b: [] },
      },
      { id: 'end', type: 'stop', fail: markup },
    ],
  })
  const clean = async () => expect(await page.locator('#marked, img[src=x]').count()).toBe(0)
  await textOf(page.locator('.overview h2')).toBe(markup)
  await clean()
  await box('Chat message').fill(markup)
  await node(markup).click()
  await textOf(page.locator('.cm-template-preview')).toBe(`${markup} ${markup}`)
  await tab('Routes')
  await button('Run').click()
  await clean()
  await button(markup).click()
  await status('failed')
  await textOf(page.locator('.callout')).toContain(markup)
  await textOf(page.getByRole('list', { name: 'Routes' })).toContain(markup)
  await textsOf(page.locator('.edge-label')).toEqual([markup])
  await clean()
})
