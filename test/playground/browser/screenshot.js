// Makes docs/playground.png.
import { fileURLToPath } from 'node:url'
import { startBrowser, startServer, visit } from './launch.js'

const [server, browser] = [await startServer(), await startBrowser()]
try {
  const options = { viewport: { width: 1440, height: 860 }, deviceScaleFactor: 1.5 }
  const { page, node, button, tab } = await visit(browser, server.url, options)
  await node('write').click()
  await tab('Routes')
  await page.getByRole('list', { name: 'Routes' }).waitFor()
  for (const name of ['Run', 'Answer', 'Answer', 'Make it fail', 'Answer']) await button(name).click()
  await page.locator('.request :focus').waitFor()
  await page.mouse.move(700, 70)
  await page.screenshot({ path: fileURLToPath(new URL('../../../docs/playground.png', import.meta.url)) })
} finally {
  server.stop()
  await browser.close()
}
