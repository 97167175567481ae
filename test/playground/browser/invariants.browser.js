// Verdicts from the server's solver, and a counterexample step by step.
import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { markOf, REFUND, textOf, textsOf, usePlayground } from './fixtures.js'
import { scratch, startServerFrom } from './launch.js'

const { open } = usePlayground()

test('each invariant has its verdict, which follows an edit', async () => {
  const { page, paste, tab, node, box } = await open()
  await paste(REFUND)
  await tab('Invariants')
  const verdicts = page.locator('.invariant .chip')
  await textsOf(verdicts).toEqual(['broken', 'holds'])
  await textsOf(page.locator('.invariant small')).toEqual([
    'Before refund: order.total lte 100 or approved is_true',
    'refund runs at most once',
  ])
  await node('large').click()
  await box('value').fill('100')
  await textsOf(verdicts).toEqual(['holds', 'holds'])
})

test('a counterexample is played step by step, and the values that break the rule are marked', async () => {
  const { page, paste, tab, node, button, region, status } = await open()
  await paste(REFUND)
  await tab('Invariants')
  await button('Play the counterexample to big-refunds-are-approved').click()
  await textsOf(region('State').locator('.watched dt')).toEqual(['order', 'approved'])
  await button('Step').click()
  await markOf(node('look_up')).toBe('waiting')
  await textOf(page.locator('.request')).toContain('The counterexample’s answer')
  await button('Answer').click()
  await textOf(region('State').locator('.watched').first()).toContain('total')
  for (let steps = 0; steps < 2; steps++) await button('Step').click()
  await status('failed')
  await markOf(node('refund')).toBe('failed')
  await textsOf(region('State').locator('.breaking dt')).toEqual(['order', 'approved'])
  await textsOf(page.locator('.callout .breaking dt')).toEqual(['order.total', 'approved'])
  const total = Number(await page.locator('.callout .breaking dd').first().innerText())
  expect(total > 100 && total <= 1000).toBe(true)
})

test('where the solver is not installed, the page gives the command that installs it', async () => {
  const { folder, remove } = scratch()
  onTestFinished(remove)
  for (const name of ['dist', 'package.json']) cpSync(name, join(folder, name), { recursive: true })
  mkdirSync(join(folder, 'node_modules'))
  for (const name of readdirSync('node_modules').filter((name) => name !== 'z3-solver'))
    symlinkSync(resolve('node_modules', name), join(folder, 'node_modules', name))
  const server = await startServerFrom(join(folder, 'dist/cli/main.js'))
  onTestFinished(server.stop)
  const { page, paste, tab } = await open(server)
  await paste(REFUND)
  await tab('Invariants')
  await textOf(page.getByRole('alert').locator('code')).toMatch(/^npm install z3-solver/)
  await textsOf(page.locator('.invariant .chip')).toEqual(['not verified', 'not verified'])
})
