// Shows that the differential test can fail. Each fault is planted in a copy of the TypeScript, which is then fuzzed
// against an adapter. Fails if a fault goes unnoticed, or can no longer be planted.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'

const FAULTS = [
  {
    name: '`append` spreads two levels',
    file: 'src/state/reduce.ts',
    right: 'isList(write) ? write : [write]',
    wrong: 'isList(write) ? write.flat() : [write]',
  },
  {
    name: 'a cycle goes round while its last pass still runs',
    file: 'src/graph/meeting.ts',
    right: 'if (dominates(node, other)) return true',
    wrong: '',
  },
  {
    name: '`chunk` drops a last list that is not full',
    file: 'src/template/filters/list.ts',
    right: 'Math.ceil(items.length / size)',
    wrong: 'Math.floor(items.length / size)',
  },
]

const runStepfold = (cwd, args, input) =>
  JSON.parse(spawnSync('node', ['dist/cli/main.js', ...args, '--json'], { cwd, input, maxBuffer: Infinity }).stdout)

function fuzzWithFault(copy, { file, right, wrong }) {
  for (const path of ['src', 'build.js', 'package.json', 'tsconfig.json'])
    cpSync(path, join(copy, path), { recursive: true })
  for (const path of ['node_modules', 'spec', 'docs']) symlinkSync(resolve(path), join(copy, path))
  const parts = readFileSync(file, 'utf8').split(right)
  assert.equal(parts.length, 2, `${file} must hold "${right}" once. Plant this fault anew.`)
  writeFileSync(join(copy, file), parts.join(wrong))
  execFileSync('node', ['build.js', '--no-types'], { cwd: copy })
  return runStepfold(copy, ['fuzz', '--adapter', resolve(process.argv[2]), '--seed', '1', '--runs', '50000'])
}

for (const fault of FAULTS) {
  const copy = mkdtempSync(join(tmpdir(), 'stepfold-fault-'))
  try {
    const found = fuzzWithFault(copy, fault)
    assert(found.differences?.length > 0, `Not caught: ${fault.name}.`)
    const { failed } = runStepfold('.', ['test', '-'], JSON.stringify(found.case))
    assert.equal(failed, 1, `The model differs with or without the fault: ${JSON.stringify(found.case)}`)
    console.log(`Caught after ${found.agreed} cases: ${fault.name}.`)
  } finally {
    rmSync(copy, { recursive: true })
  }
}
