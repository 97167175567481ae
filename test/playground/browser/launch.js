// Starts `stepfold play` and a browser for the browser tests, and holds every page to the playground's promises.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { chromium, firefox } from 'playwright-core'

const TIMEOUT_MS = 30_000

export const CLI = fileURLToPath(new URL('../../../dist/cli/main.js', import.meta.url))

export const startServer = (...args) => startServerFrom(CLI, ...args)

export async function startServerFrom(cli, ...args) {
  const child = spawn(process.execPath, [cli, 'play', '--port', '0', ...args], { stdio: ['ignore', 'pipe', 'inherit'] })
  const [printed] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')])
  return { url: /http:\S+/.exec(printed)[0], stop: () => child.kill() }
}

const findOnPath = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync)

/** Its driver sends a double click as two single ones, so the tests of double clicks run only in Chromium. */
export const isFirefox = process.env.PLAY_BROWSER === 'firefox'

const DOWNLOADS = join(tmpdir(), `stepfold-downloads-${process.pid}`)

/** Firefox does not tell its driver of a download from a blob, so the file is taken from its folder. */
async function takeDownload() {
  for (const until = Date.now() + TIMEOUT_MS; Date.now() < until; await setTimeout(50)) {
    const [name, other] = readdirSync(DOWNLOADS)
    const text = name && !other && !name.endsWith('.part') && readFileSync(join(DOWNLOADS, name), 'utf8')
    if (!text) continue
    rmSync(join(DOWNLOADS, name))
    return { name, text }
  }
  throw new Error('Nothing was downloaded.')
}

/** Firefox is a stock build, driven by WebDriver BiDi. */
export const startBrowser = () =>
  isFirefox
    ? firefox.launch({
        channel: 'moz-firefox',
        downloadsPath: DOWNLOADS,
        executablePath: process.env.FIREFOX ?? findOnPath('firefox-esr', 'firefox'),
      })
    : chromium.launch({
        executablePath: process.env.CHROMIUM ?? findOnPath('chromium'),
        args: ['--disable-gpu', '--disable-quic'],
      })

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'stepfold-play-'))
  return {
    folder,
    write(name, content) {
      writeFileSync(join(folder, name), content)
      return join(folder, name)
    },
    remove: () => rmSync(folder, { recursive: true }),
  }
}

/** `faults` gathers every exception, console error (a breach of the security policy is one) and outside request. */
export async function visit(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options })
  const page = await context.newPage()
  page.setDefaultTimeout(TIMEOUT_MS)
  const faults = []
  page.on('pageerror', (error) => faults.push(error.stack))
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()))
  context.on(
    'request',
    (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()),
  )
  await page.goto(url)
  // The page fetches its file after `load`, and listens for keys and drops only once it has drawn.
  await page.locator('body > :not(noscript, script)').first().waitFor({ state: 'attached' })

  const button = (name) => page.getByRole('button', { name, exact: true })
  const box = (name) => page.getByRole('textbox', { name, exact: true })
  const tab = (name) => page.getByRole('tab', { name }).click()
  async function downloaded(act) {
    if (isFirefox) return act().then(takeDownload)
    const [download] = await Promise.all([page.waitForEvent('download'), act()])
    return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') }
  }
  return {
    page,
    faults,
    button,
    box,
    tab,
    downloaded,
    node: (name) => page.getByTitle(name, { exact: true }).and(page.locator('.node')),
    region: (name) => page.getByRole('region', { name, exact: true }),
    status: (word) => page.getByLabel('Status of the run').filter({ hasText: word }).waitFor(),
    saved: () => downloaded(() => button('Save').click()),
    example: (label) => page.getByLabel('Workflow', { exact: true }).selectOption({ label }),
    close: () => context.close(),
    async paste(workflow) {
      await button('Paste').click()
      await box('Workflow text').fill(typeof workflow === 'string' ? workflow : JSON.stringify(workflow))
      await button('Open it').click()
    },
  }
}
