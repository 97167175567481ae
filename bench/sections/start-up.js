// Each import is timed inside a fresh process.
import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { buildSync } from 'esbuild'
import { ratioOf, summary } from '../measure.js'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))

/** The packages that the core's source imports. The build has parts of two of them in it, which is how it can take less. */
function listDependencies() {
  const options = { bundle: true, packages: 'external', format: 'esm', metafile: true, write: false }
  const { metafile } = buildSync({ ...options, absWorkingDir: ROOT, entryPoints: ['src/api/core.ts'] })
  return [...new Set(Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path)))]
}

function timeImport(modules) {
  const code = `const began = performance.now()
    await Promise.all(${JSON.stringify(modules)}.map((name) => import(name)))
    console.log(1000 * (performance.now() - began))`
  return Number(execFileSync(process.execPath, ['--input-type=module', '-e', code], { cwd: ROOT }))
}

export function startUp() {
  const dependencies = listDependencies()
  const rounds = Array.from({ length: 11 }, () => [timeImport(['stepfold/core']), timeImport(dependencies)])
  const times = { stepfold: summary(rounds.map(([own]) => own)), dependencies: summary(rounds.map(([, rest]) => rest)) }
  const work = 'importing stepfold/core: time over its dependencies'
  const milliseconds = times.stepfold.median / 1000
  return { targets: [{ work, value: ratioOf(times, 'stepfold', 'dependencies'), atMost: 1.25, milliseconds }] }
}
