// Makes docs/playground.png. Run it with node, after a build.
import { fileURLToPath } from 'node:url'
import { startBrowser, startServer, visit } from './launch.js'

const [server, browser] = [await startServer(), await startBrowser()]
try {
  const options = { viewport: { width: 1440, height: 860 }, deviceScaleFactor: 1.5 }
  const { page, node, box, button, tab, example, status } = await visit(browser, server.url, options)
  await example("Refunds, with a person's approval above 100")
  await node('large').click()
  await box('value').fill('1000')
  await node('ask').click()
  await tab('Invariants')
  await button('Play the counterexample to big-refunds-are-approved').click()
  await button('Run').click()
  await status('failed')
  await page.mouse.move(800, 70)
  await page.screenshot({ path: fileURLToPath(new URL('../../../docs/playground.png', import.meta.url)) })
} finally {
  server.stop()
  await browser.close()
}
