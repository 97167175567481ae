// A test runner for Stryker that runs the suite in its own process. Stryker's runner for vitest starts a worker and
// imports the core anew for each mutant, which costs far more than the tests do.
import { readdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { compileFunction } from 'node:vm'
import { buildSync } from 'esbuild'
import { vi } from 'vitest'
import { collect } from './collect.js'

const testsIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => `${folder}/${name}`)

/** The tests that a mutant must get past, cheapest first. */
const suite = () => [
  'test/seed.ts',
  ...['test/condition', 'test/state', 'test/machine', 'test/template'].flatMap(testsIn),
  'test/pitfalls.test.ts',
  'mutation/cases.js',
  'test/laws/laws.test.ts',
]

/** Bundles the suite with the instrumented source. Each call of the result evaluates all of it afresh. */
function compileSuite() {
  const imports = suite().map((file) => `import './${file}'`)
  const { outputFiles } = buildSync({
    stdin: { contents: imports.join('\n'), resolveDir: process.cwd() },
    ignoreAnnotations: true,
    bundle: true,
    write: false,
    platform: 'node',
    packages: 'external',
    define: { 'import.meta.env': '{}' },
    logLevel: 'error',
  })
  const evaluate = compileFunction(`"use strict";${outputFiles[0].text}`, ['require'])
  const require = createRequire(import.meta.url)
  return () => collect((vitest) => evaluate((name) => (name === 'vitest' ? vitest : require(name))))
}

function failureOf(work) {
  try {
    work()
    return undefined
  } catch (thrown) {
    return String(thrown).slice(0, 300)
  } finally {
    vi.restoreAllMocks()
  }
}

function createRunner() {
  // Instrumented code reads the active mutant from here, and counts here what it passes.
  const stryker = (globalThis.__stryker__ ??= {})
  let load, unmutated
  let killers = []

  function dryRun() {
    const tests = [...unmutated].map(([id, body]) => {
      stryker.currentTestId = id
      const began = performance.now()
      const failureMessage = failureOf(body)
      const status = failureMessage === undefined ? 'success' : 'failed'
      return { id, name: id, status, failureMessage, timeSpentMs: performance.now() - began }
    })
    stryker.currentTestId = undefined
    return { status: 'complete', tests, mutantCoverage: structuredClone(stryker.mutantCoverage) }
  }

  function firstFailure(ids) {
    let tests
    const unloadable = failureOf(() => (tests = load()))
    if (unloadable !== undefined) return { message: unloadable }
    // Neighbouring mutants tend to fall to the same test.
    for (const id of new Set([...killers.filter((id) => ids.includes(id)), ...ids])) {
      const message = failureOf(tests.get(id))
      if (message !== undefined) return { id, message }
    }
    return undefined
  }

  function mutantRun({ activeMutant, hitLimit, testFilter = [...unmutated.keys()] }) {
    Object.assign(stryker, { activeMutant: activeMutant.id, hitLimit, hitCount: 0 })
    const failure = firstFailure(testFilter)
    const endless = stryker.hitCount > hitLimit
    Object.assign(stryker, { activeMutant: undefined, hitLimit: undefined, hitCount: undefined })
    if (!failure) return { status: 'survived', nrOfTests: testFilter.length }

    // A failure that outlasts the mutant means that the process is spoilt. Stryker then tries again in a new one.
    const { id, message } = failure
    if (failureOf(id ? unmutated.get(id) : load) !== undefined) process.exit(1)
    if (endless) return { status: 'timeout', reason: `The mutated code ran over ${hitLimit} times.` }
    if (id) killers = [...new Set([id, ...killers])].slice(0, 30)
    return { status: 'killed', killedBy: id ? [id] : [], failureMessage: message, nrOfTests: 1 }
  }

  return {
    capabilities: () => ({ reloadEnvironment: true }),
    async init() {
      load = compileSuite()
      unmutated = load()
    },
    dryRun: async () => dryRun(),
    mutantRun: async (options) => mutantRun(options),
  }
}

export const strykerPlugins = [{ kind: 'TestRunner', name: 'in-process', factory: createRunner }]
