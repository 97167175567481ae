// Builds dist: the entry points with their source maps, the type declarations, and the playground.
// `--no-types` leaves the declarations out, which is much quicker.
import { execFileSync } from 'node:child_process'
import { chmodSync, readFileSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { isAbsolute } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'rolldown'
import { buildPage, declareEditor } from './src/playground/build.js'

const root = fileURLToPath(new URL('.', import.meta.url))
const { exports, bin } = JSON.parse(readFileSync(`${root}package.json`, 'utf8'))

const outputs = [
  ...Object.values(exports).flatMap((entry) => [entry.default ?? [], entry.node?.import ?? []].flat()),
  bin.stepfold,
  // Temporal's worker is given this file by its path.
  'dist/host/temporal/default-workflow.js',
  // `stepfold play` forks this one.
  'dist/cli/verify-process.js',
]
const names = outputs.map((path) => path.replace(/^(\.\/)?dist\/|\.js$/g, ''))

rmSync(`${root}dist`, { recursive: true, force: true })
await Promise.all([
  build({
    cwd: root,
    input: Object.fromEntries(names.map((name) => [name, `./src/${name}.ts`])),
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    output: {
      dir: 'dist',
      chunkFileNames: 'chunks/[name]-[hash].js',
      // Node spends a millisecond on each file, so these two entry points get one each, with all that they import.
      codeSplitting: {
        groups: [
          { name: 'template', test: /api[\\/]native-template\.ts$/, priority: 1 },
          { name: 'core', test: /api[\\/]core\.ts$/ },
        ],
      },
      // Node can load only the CommonJS builds of these two, and bundlers can trim only the others.
      // "imports" in package.json picks between them.
      paths: (id) => id.replace(/^fp-ts\/lib/, '#fp-ts').replace(/^io-ts$/, '#io-ts'),
      sourcemap: true,
    },
  }),
  buildPage(),
])
chmodSync(root + bin.stepfold, 0o755)

if (!process.argv.includes('--no-types')) {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc')
  execFileSync(process.execPath, [tsc, '--emitDeclarationOnly', '--noCheck'], { cwd: root, stdio: 'inherit' })
  await declareEditor()
}
