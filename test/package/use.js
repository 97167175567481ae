// Run by .ci/checks/package, in a project that has installed stepfold and nothing else. Its argument is the checkout,
// which lends the compiler and the bundler.
import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { createInterface } from 'node:readline'
import { runInNewContext } from 'node:vm'
import { gzipSync } from 'node:zlib'

const lent = createRequire(`${process.argv[2]}/`)
const BIN = 'node_modules/.bin/stepfold'
const stepfold = (...args) => execFileSync(BIN, args, { encoding: 'utf8' })

// None of the playground's, Temporal's or the handlers' packages come along.
assert.deepEqual(
  readdirSync('node_modules').filter((name) => !name.startsWith('.')),
  ['@cfworker', 'fast-check', 'fp-ts', 'immer', 'io-ts', 'jsonc-parser', 'lru-cache', 'pure-rand', 'stepfold', 'yaml'],
)

// The commands.
const example = 'node_modules/stepfold/spec/examples/paging'
assert.match(
  stepfold('run', `${example}.yaml`, '--input', `@${example}.input.json`, '--answers', `${example}.answers.json`),
  /3 tickets/,
)
assert.match(stepfold('test'), /^([1-9]\d*) cases: \1 passed\.$/m)
const server = spawn(BIN, ['play', '--port', '0'], { stdio: ['ignore', 'pipe', 'inherit'] })
try {
  const [line] = await once(createInterface(server.stdout), 'line', { signal: AbortSignal.timeout(60_000) })
  const [url] = /http:\/\/(127\.0\.0\.1|localhost):\d+\/?/.exec(line)
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text())
  assert.equal((await fetch(new URL(script, url))).status, 200)
} finally {
  server.kill()
}

// The imports that need no optional package.
for (const path of ['', '/host', '/conformance', '/ai', '/http', '/mcp', '/email', '/retrieve', '/tool'])
  assert.notDeepEqual(Object.keys(await import(`stepfold${path}`)), [])

// The types.
const strict = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022']
execFileSync(process.execPath, [lent.resolve('typescript/bin/tsc'), ...strict, 'typed.ts'], { stdio: 'inherit' })

// The core bundles for a browser, and runs where there is no Node and no eval.
const contents = "import * as stepfold from 'stepfold'; globalThis.stepfold = stepfold"
const [bundle] = lent('esbuild').buildSync({
  stdin: { contents, resolveDir: '.' },
  bundle: true,
  platform: 'browser',
  minify: true,
  write: false,
}).outputFiles
const code = `${bundle.text}; const { load, orThrow, start } = stepfold
  orThrow(start(orThrow(load({ stepfold: 1, nodes: [{ id: 'a', type: 'stop', reply: '{{n | plus(1)}}' }] })), { n: 1 })).state.reply`
assert.equal(runInNewContext(code, { URL }, { contextCodeGeneration: { strings: false } }), 2)

const kilobytes = ({ length }) => Math.round(length / 1000)
console.log(
  `The package works. The core for a browser: ${kilobytes(bundle.contents)} kB minified, ${kilobytes(gzipSync(bundle.contents))} kB gzipped.`,
)
