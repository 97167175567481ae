import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { fileStore } from '../../src/host/index.js'
import { scratch } from './stores.js'

test('the lock of a process that cannot be seen holds until it is no longer renewed', async () => {
  const path = scratch()
  const elsewhere = path(`run.lock/${'0'.repeat(16)}_999999_owner`)
  mkdirSync(path('run.lock'))
  writeFileSync(elsewhere, '')
  await expect(fileStore(path('run')).lock()).rejects.toMatchObject({ code: 'JOURNAL_LOCKED' })
  utimesSync(elsewhere, 0, 0)
  await (
    await fileStore(path('run')).lock()
  )()
  expect(readdirSync(path())).toEqual([])
})

test.skipIf(process.platform === 'win32')('many more runs than the process may open files all finish', () => {
  const path = scratch()
  const script = `
    import { fileStore, startRun } from '${new URL('../../dist/host/index.js', import.meta.url)}'
    const document = { stepfold: 1, nodes: [{ id: 'a', type: 'tool', name: 'a' }] }
    const start = (_, n) => startRun(document, {}, { store: fileStore('run' + n), handlers: { tool: () => n } })
    console.log((await Promise.all(Array.from({ length: 400 }, start))).filter(({ run }) => run.status === 'done').length)`
  const command = ['-c', 'ulimit -n 256 && exec "$0" --input-type=module -e "$1"', process.execPath, script]
  expect(execFileSync('sh', command, { cwd: path(), encoding: 'utf8', env: { NO_COLOR: '1' } })).toBe('400\n')
  expect(readdirSync(path())).toHaveLength(400)
})
