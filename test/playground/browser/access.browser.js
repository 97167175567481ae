// The keyboard, labels, contrast, themes and screen sizes.
import { createRequire } from 'node:module'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { GREETING, usePlayground, textOf } from './fixtures.js'

const { open } = usePlayground()
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8')

test('a node is selected and a run is finished by the keyboard alone', async () => {
  const { page, node, box, button, status } = await open()
  async function tabTo(locator, key = 'Tab') {
    await locator.waitFor()
    for (let presses = 0; !(await locator.evaluate((element) => element.matches(':focus'))); presses++) {
      expect(presses).toBeLessThan(40)
      await page.keyboard.press(key)
    }
  }
  await tabTo(node('write'))
  await page.keyboard.press('ArrowDown')
  await textOf(page.getByRole('heading', { level: 2 }).first()).toBe('critique')
  await tabTo(box('Chat message'))
  await page.keyboard.press('Enter')
  // Each answer leaves the focus in the next request's form.
  for (const name of ['write', 'critique', 'write', 'write', 'critique', 'approve', 'tag']) {
    await page.locator(`form[aria-label="Request of ${name}"] :focus`).waitFor()
    await page.keyboard.press('Control+Enter')
  }
  await status('done')
  await page.locator('.moment:focus').waitFor()
  await page.keyboard.press('Home')
  await status('paused')
  await tabTo(button('Paste'), 'Shift+Tab')
  await page.keyboard.press('Enter')
  await page.locator('dialog textarea:focus').waitFor()
  await page.keyboard.press('Escape')
  await button('Paste').and(page.locator(':focus')).waitFor()
})

test.each([
  ['light', 1280, 720],
  ['dark', 1440, 900],
])('the %s page fits %i by %i, and axe finds no fault in it', async (colorScheme, width, height) => {
  const { page, node, button, tab, status } = await open({ viewport: { width, height } })
  if (colorScheme === 'dark') await button('Use the dark theme').click()
  await page.evaluate(AXE)
  async function audit() {
    const { violations } = await page.evaluate('axe.run()')
    expect(
      violations.flatMap(({ id, nodes }) =>
        nodes.map(({ target, failureSummary }) => `${id} ${target}: ${failureSummary}`),
      ),
    ).toEqual([])
    const size = await page
      .locator('html')
      .evaluate((root) => [root.scrollWidth, root.scrollHeight, root.dataset.theme])
    expect(size).toEqual([width, height, colorScheme])
  }
  await node('write').click()
  await audit()
  await button('Run').click()
  await button('Answer').click()
  await status('waiting')
  await tab('State schema')
  await button('Remove draft').click()
  await audit()
  await tab('Source')
  await button('Save').click()
  await audit()
})

test.each([1280, 1100, 800])('at %i pixels the header stays on one line', async (width) => {
  const { page, paste, box, button, node } = await open({ viewport: { width, height: 720 } })
  await paste(GREETING)
  await node('end').click()
  await box('reply').fill('Edited')
  await button('Revert').waitFor()
  expect((await page.locator('header').boundingBox()).height).toBeLessThan(50)
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width)
})

test('on a narrow screen the page stays at the request after each answer', async () => {
  const { page, button } = await open({ viewport: { width: 400, height: 720 } })
  await button('Run').click()
  await page.locator('.request').evaluate((form) => form.scrollIntoView({ block: 'center' }))
  const before = await page.evaluate('scrollY')
  for (const next of ['critique', 'write']) {
    // A real click would have the driver scroll to the button first.
    await button('Answer').dispatchEvent('click')
    await page.locator(`form[aria-label="Request of ${next}"] :focus`).waitFor()
    expect(await page.evaluate('scrollY')).toBe(before)
  }
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(400)
})

test('a column is widened by the keyboard', async () => {
  const { page, region } = await open()
  const before = await region('Edit').boundingBox()
  await page.getByRole('separator').first().press('ArrowRight')
  expect((await region('Edit').boundingBox()).width).toBeGreaterThan(before.width + 20)
})

test('the chosen theme outlasts a reload', async () => {
  const { page, button } = await open()
  await button('Use the dark theme').click()
  await page.reload()
  await button('Use the light theme').waitFor()
})

test("the libraries' licences come with the page", async () => {
  const { page } = await open()
  const notices = await page.evaluate(() => fetch('licenses.txt').then((reply) => reply.text()))
  for (const name of ['@codemirror/view', '@dagrejs/dagre', 'preact', 'yaml'])
    expect(notices).toMatch(new RegExp(`^${name} \\d.*\\n\\n[^]{0,200}Copyright`, 'm'))
})
