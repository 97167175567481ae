// Runs the built command in a folder of its own.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))

export function stepfold(args, files = {}, input = '') {
  const cwd = mkdtempSync(join(tmpdir(), 'stepfold-'))
  try {
    for (const [name, content] of Object.entries(files))
      writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content, null, 1))
    return spawnSync(process.execPath, [MAIN, ...args], { cwd, input, encoding: 'utf8' })
  } finally {
    rmSync(cwd, { recursive: true })
  }
}
