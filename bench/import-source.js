// dist has only the entry points. So what a benchmark borrows from inside src is bundled when it is imported.
import { createHash } from 'node:crypto'
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { buildSync } from 'esbuild'

const ROOT = fileURLToPath(new URL('..', import.meta.url))
const FOLDER = `${ROOT}reports/bundles`

/** The exports of these files of src, together. */
export function importSource(...files) {
  const [{ contents }] = buildSync({
    stdin: { contents: files.map((file) => `export * from './src/${file}'`).join('\n'), resolveDir: ROOT },
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    write: false,
  }).outputFiles
  const path = `${FOLDER}/${createHash('sha256').update(contents).digest('hex').slice(0, 16)}.js`
  // Another process may be importing the same file, so it is replaced whole.
  mkdirSync(FOLDER, { recursive: true })
  writeFileSync(`${path}.${process.pid}`, contents)
  renameSync(`${path}.${process.pid}`, path)
  return import(pathToFileURL(path))
}
