// Run by .ci/checks/package, in a project that has installed stepfold and nothing else. Its argument is the checkout,
// which lends the compiler and the bundler.
import assert from 'node:assert/strict'
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { createInterface } from 'node:readline'
import { test } from 'node:test'
import { runInNewContext } from 'node:vm'
import { gzipSync } from 'node:zlib'
import { listExamples, runExample, writeFiles } from './examples.js'

const lent = createRequire(`${process.argv[2]}/`)
const require = createRequire(import.meta.url)
const manifest = require('stepfold/package.json')
const readPage = (path) => readFileSync(`node_modules/stepfold/${path}`, 'utf8')

const BIN = 'node_modules/.bin/stepfold'
const stepfold = (...args) => execFileSync(BIN, args, { encoding: 'utf8' })

/** All that a command prints, whatever its status. It sees no keys, so it could reach no service. */
function readOutput(args) {
  const { stdout, stderr } = spawnSync(BIN, args, { encoding: 'utf8', env: { PATH: process.env.PATH } })
  return stdout + stderr
}

test('no optional peer comes along', () =>
  assert.deepEqual(
    Object.keys(manifest.peerDependencies).filter((name) => existsSync(`node_modules/${name}`)),
    [],
  ))

test('run and test find the files that are shipped', () => {
  const example = 'node_modules/stepfold/spec/examples/paging'
  assert.match(
    stepfold('run', `${example}.yaml`, '--input', `@${example}.input.json`, '--answers', `${example}.answers.json`),
    /3 tickets/,
  )
  assert.match(stepfold('test'), /^([1-9]\d*) cases: \1 passed\.$/m)
})

test('play serves its page', async () => {
  const server = spawn(BIN, ['play', '--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] })
  try {
    const [line] = await once(createInterface(server.stdout), 'line', { signal: AbortSignal.timeout(60_000) })
    const [url] = /http:\/\/(127\.0\.0\.1|localhost):\d+\/?/.exec(line)
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text())
    assert.equal((await fetch(new URL(script, url))).status, 200)
  } finally {
    server.kill()
  }
})

for (const [path, entry] of Object.entries(manifest.exports).filter(([path]) => path !== './package.json')) {
  const name = path.replace('.', 'stepfold')
  // These need their peers at once.
  if (entry.node)
    test(`${name} gives the command that installs its peers`, () =>
      assert.rejects(import(name), { code: 'PEER_MISSING', message: /npm install @\S+@\d/ }))
  else
    test(`${name} can be imported and required`, async () => {
      const names = Object.keys(await import(name))
      assert.notDeepEqual(names, [])
      assert.deepEqual(Object.keys(require(name)), names)
    })
}

function writeWorkflow(node) {
  const invariants = [{ id: 'small', at_end: true, state_key: 'n', operator: 'lt', value: 9 }]
  writeFileSync(`${node.type}.json`, JSON.stringify({ stepfold: 1, invariants, nodes: [{ id: 'a', ...node }] }))
  return `${node.type}.json`
}

// Each address is this machine's, and none is reached, since the package that would connect is missing.
const config = {
  ai: { model: 'any', endpoint: { baseURL: 'http://127.0.0.1:1' } },
  mcp: { files: { command: 'true' } },
  email: { from: 'shop@example.com', transport: 'smtp://127.0.0.1:1' },
  retrieve: { folder: 'node_modules/stepfold/docs' },
}
writeFileSync('config.js', `export default ${JSON.stringify(config)}`)
const runLive = (node) => ['run', writeWorkflow(node), '--live', '--config', 'config.js']
const stop = writeWorkflow({ type: 'stop' })

const NEEDS = {
  ai: runLive({ type: 'llm', prompt: 'Hello' }),
  '@modelcontextprotocol/sdk': runLive({ type: 'mcp', server: 'files', name: 'list' }),
  nodemailer: runLive({ type: 'email', to: 'ada@example.com', body: 'Hello' }),
  minisearch: runLive({ type: 'retrieve', query: 'refund' }),
  libsql: ['run', stop, '--db', 'runs.db'],
  pg: ['run', stop, '--db', 'postgres://127.0.0.1:1/runs'],
  '@temporalio/worker': ['worker', '--address', '127.0.0.1:1'],
  'z3-solver': ['verify', stop],
}

for (const [peer, args] of Object.entries(NEEDS))
  test(`without ${peer}, ${args[0]} gives the command that installs it`, () =>
    assert.match(readOutput(args), new RegExp(`npm install (\\S+ )*${peer}@\\d`)))

test('the types compile', () => {
  const strict = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022']
  execFileSync(process.execPath, [lent.resolve('typescript/bin/tsc'), ...strict, 'typed.ts'], { stdio: 'inherit' })
})

const RUN = `orThrow(start(orThrow(load({ stepfold: 1, nodes: [{ id: 'a', type: 'stop', reply: '{{n | plus(1)}}!' }] })), { n: 1 })).state.reply`
const USES = {
  'stepfold/template': `orThrow(render(orThrow(compileTemplate('{{n | plus(1)}}!')), { n: 1 }))`,
  'stepfold/core': RUN,
  stepfold: RUN,
}
const toKilobytes = ({ length }) => Math.round(length / 1000)

for (const [name, use] of Object.entries(USES))
  for (const platform of ['browser', 'neutral'])
    test(`${name} bundles for the platform "${platform}", and runs with no Node and no eval`, (t) => {
      const [{ text, contents }] = lent('esbuild').buildSync({
        stdin: { contents: `import * as all from '${name}'; Object.assign(globalThis, all)`, resolveDir: '.' },
        bundle: true,
        platform,
        // esbuild sets these two by itself for a browser, and not for a neutral platform.
        mainFields: ['module', 'main'],
        define: { 'process.env.NODE_ENV': '"production"' },
        format: 'iife',
        minify: true,
        write: false,
      }).outputFiles
      assert.equal(runInNewContext(`${text}; ${use}`, { URL }, { contextCodeGeneration: { strings: false } }), '2!')

      const size = toKilobytes(contents)
      t.diagnostic(`${size} kB minified, ${toKilobytes(gzipSync(contents))} kB gzipped`)
      const stated = new RegExp(`^\\| \`${name}\` \\|.* (\\d+) kB`, 'm').exec(readPage('docs/api.md'))?.[1]
      if (stated) assert.ok(Math.abs(size / stated - 1) <= 0.1, `docs/api.md says ${stated} kB, but it is ${size} kB.`)
    })

// Last, since it installs a peer.
test("after the command that verify gives, the README's examples run", () => {
  const [, peer] = /npm install (\S+)/.exec(readOutput(['verify', stop]))
  execFileSync('npm', ['install', '--no-audit', '--no-fund', '--loglevel=error', peer], { stdio: 'inherit' })

  const readme = readPage('README.md')
  writeFiles(readme, '.')
  const examples = listExamples(readme)
  assert.notDeepEqual(examples, [])
  for (const example of examples) assert.equal(runExample(example, '.').stdout, example.output)
})
