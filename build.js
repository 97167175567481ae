// Builds dist: the entry points with their source maps, the type declarations, and the playground.
// `--no-types` leaves the declarations out, which is much quicker.
import { execFileSync } from 'node:child_process'
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { isAbsolute } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'rolldown'
import { buildPage, declareEditor } from './src/playground/build.js'

const require = createRequire(import.meta.url)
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

// Node can load only the CommonJS builds of these, whole, which takes longer than all of the core. So the few parts
// that stepfold uses go into dist, with their licences. They remain dependencies for their types.
const INLINED = ['fp-ts', 'io-ts']

/** What those two define as they load has no side effects, but they do not always say so. */
const markPure = {
  name: 'mark-pure',
  transform: {
    filter: { id: /node_modules/ },
    handler: (code) => ({
      code: code.replace(/\/\*\* @class \*\/|^(export )?var \w+ = (?=new |\w+\()|, (?=as_\()/gm, '$&/*#__PURE__*/ '),
      map: null,
    }),
  },
}

rmSync(`${root}dist`, { recursive: true, force: true })
await Promise.all([
  build({
    cwd: root,
    input: Object.fromEntries(names.map((name) => [name, `./src/${name}.ts`])),
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id) && !INLINED.includes(id.split('/')[0]),
    resolve: { alias: { 'fp-ts/lib': 'fp-ts/es6' }, mainFields: ['module'] },
    plugins: [markPure],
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
      sourcemap: true,
    },
  }),
  buildPage(),
])
chmodSync(root + bin.stepfold, 0o755)
const licences = INLINED.map((name) => `${name}\n\n${readFileSync(require.resolve(`${name}/LICENSE`), 'utf8')}`)
writeFileSync(
  `${root}dist/licenses.txt`,
  ['These files hold parts of the following packages.\n', ...licences].join('\n'),
)

if (!process.argv.includes('--no-types')) {
  const tsc = require.resolve('typescript/bin/tsc')
  execFileSync(process.execPath, [tsc, '--emitDeclarationOnly', '--noCheck'], { cwd: root, stdio: 'inherit' })
  await declareEditor()
}
