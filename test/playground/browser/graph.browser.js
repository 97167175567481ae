// The graph: whole names, and pan, zoom, fit and find at any size.
import { expect, test } from 'vitest'
import { markOf, textOf, textsOf, usePlayground } from './fixtures.js'

const { open } = usePlayground()

const chain = (length) => ({
  stepfold: 1,
  nodes: Array.from({ length }, (_, index) =>
    index + 1 < length
      ? { id: `n${index + 1}`, type: 'join', next: `n${index + 2}` }
      : { id: `n${length}`, type: 'human', prompt: 'There?' },
  ),
})

const inView = (node) =>
  expect.poll(() =>
    node.evaluateAll(([element]) => {
      const [inner, outer] = [element, element?.closest('.viewport')].map((one) => one?.getBoundingClientRect())
      return (
        !!inner &&
        inner.top >= outer.top &&
        inner.bottom <= outer.bottom &&
        inner.left >= outer.left &&
        inner.right <= outer.right
      )
    }),
  )

test('the graph has labelled edges, and a node shows its settings', async () => {
  const { page, node, box } = await open()
  await textsOf(page.locator('.edge-label')).toEqual(['continue', 'exit', 'exit', 'exhausted', 'true', 'false'])
  await node('good_enough').click()
  expect([await box('state_key').inputValue(), await box('max_steps').inputValue()]).toEqual(['review.score', '3'])
})

test('names are whole', async () => {
  const { paste, node } = await open()
  const id = 'WWW_a_very_long_name_that_says_all_that_the_node_does_承認'
  await paste({ stepfold: 1, nodes: [{ id, type: 'stop' }] })
  const [outer, name] = [await node(id).boundingBox(), await node(id).locator('b').boundingBox()]
  expect(name.x + name.width).toBeLessThan(outer.x + outer.width)
  expect(
    await node(id)
      .locator('b')
      .evaluate((text) => text.scrollWidth <= text.clientWidth),
  ).toBe(true)
})

test('it is panned by dragging and by the wheel, zoomed, and fitted', async () => {
  const { page, paste, node, button } = await open()
  await paste(chain(40))
  await inView(node('n1')).toBe(true)
  const measure = (part) => expect.poll(async () => (await node('n5').boundingBox())[part])
  const { y, width } = await node('n5').boundingBox()
  await page.mouse.move(450, 500)
  await page.mouse.down()
  await page.mouse.move(450, 400, { steps: 4 })
  await page.mouse.up()
  await measure('y').toBeCloseTo(y - 100, 0)
  await page.mouse.wheel(0, 100)
  await measure('y').toBeLessThan(y - 150)
  await button('Zoom in').click()
  await measure('width').toBeGreaterThan(width * 1.3)
  await button('Fit the graph').click()
  for (const name of ['n1', 'n40']) await inView(node(name)).toBe(true)
})

test.each([300, 5000])('in a chain of %i, every node is reached by finding it and by the keyboard', async (length) => {
  const { page, paste, node, box, button, region } = await open()
  await paste(chain(length))
  await button('Fit the graph').click()
  await box('Find a node').fill('n29')
  await textOf(page.getByLabel('Matches')).toMatch(/^1 of \d+/)
  for (const name of ['n29', 'n290']) {
    await page.keyboard.press('Enter')
    await textOf(region('Edit').getByRole('heading')).toBe(name)
    await inView(node(name)).toBe(true)
  }
  expect((await node('n290').boundingBox()).height).toBeGreaterThan(28)
  await node('n290').press('End')
  await inView(node(`n${length}`).and(page.locator(':focus'))).toBe(true)
  expect(await page.locator('.node').count()).toBeLessThanOrEqual(400)
})

test('the view follows the run', async () => {
  const { paste, button, node } = await open()
  await paste(chain(900))
  await button('Run').click()
  await markOf(node('n900')).toBe('waiting')
  await inView(node('n900')).toBe(true)
})
