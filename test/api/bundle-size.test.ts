import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { expect, test } from 'vitest'

// The core's limit is why immer stays at version 10: 11 adds 6 kB, and nothing that `commit` uses.
test.each([
  ['compileTemplate, render', 'stepfold/template', 25],
  ['load, start, resume, reduce', 'stepfold/core', 150],
])('%s from %s, as built, bundle for a browser in %i kB', async (names, entry, kilobytes) => {
  const contents = `export { ${names} } from '${entry}'`
  const stdin = { contents, resolveDir: fileURLToPath(new URL('../..', import.meta.url)) }
  const { outputFiles, warnings } = await build({ stdin, bundle: true, minify: true, format: 'esm', write: false })
  expect(outputFiles[0].contents.length).toBeLessThanOrEqual(1000 * kilobytes)
  expect(warnings).toEqual([])
})
