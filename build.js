// Builds dist: the entry points with their source maps, the type declarations, and the playground.
// `--no-types` leaves the declarations out, which is much quicker.
import { execFileSync } from 'node:child_process'
import { readFileSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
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

rmSync(`${root}dist`, { recursive: true, force: true })
await Promise.all([
  build({
    absWorkingDir: root,
    entryPoints: outputs.map((path) => path.replace('dist/', 'src/').replace(/\.js$/, '.ts')),
    outbase: 'src',
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    // Node can load only the CommonJS builds of these two, and bundlers can trim only the others.
    // "imports" in package.json picks between them.
    alias: { 'fp-ts/lib': '#fp-ts', 'io-ts': '#io-ts' },
    external: ['#fp-ts/*', '#io-ts'],
    sourcemap: true,
    logLevel: 'warning',
  }),
  buildPage(),
])

if (!process.argv.includes('--no-types')) {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc')
  execFileSync(process.execPath, [tsc, '--emitDeclarationOnly', '--noCheck'], { cwd: root, stdio: 'inherit' })
  await declareEditor()
}
