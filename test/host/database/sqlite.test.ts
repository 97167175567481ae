import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import Database from 'libsql'
import { expect, test } from 'vitest'
import { sqliteRuns } from '../../../src/host/database/sqlite.js'
import { doc, human } from '../../workflows.js'
import { scratch } from '../stores.js'
import { testRefundService } from './refund-service.js'
import { testRuns } from './runs-suite.js'

testRuns(() => {
  const file = scratch()('runs.db')
  return (options) => sqliteRuns(file, options)
})

test('a file that cannot be opened gives a coded error, and serves once it can', async () => {
  const path = scratch()
  writeFileSync(path('notes'), 'precious '.repeat(100))
  const [wrong, late] = [sqliteRuns(path('notes')), sqliteRuns(path('folder/runs.db'))]
  await expect(wrong.list()).rejects.toMatchObject({ code: 'DATABASE_ERROR' })
  await expect(late.list()).rejects.toMatchObject({ code: expect.stringMatching(/^DATABASE_/) })
  mkdirSync(path('folder'))
  expect(await late.list()).toEqual({ items: [] })
  if (process.platform !== 'win32') expect(statSync(path('folder/runs.db')).mode & 0o777).toBe(0o600)
  await Promise.all([wrong.close(), late.close()])
})

test('the index changes with the journal or not at all, and later tables are refused', async () => {
  const database = new Database(':memory:')
  const runs = sqliteRuns(database)
  const { run } = await runs.start(doc([human('ask')]), {}, { runId: 'r' })
  const answer = () => runs.answer('r', { [run.pending[0].id]: { ok: 'yes' } })
  database.exec("CREATE TRIGGER full BEFORE INSERT ON stepfold_lines BEGIN SELECT RAISE(ABORT, 'full'); END")
  await expect(answer()).rejects.toMatchObject({ code: 'DATABASE_ERROR' })
  expect((await runs.inbox()).items).toHaveLength(1)
  database.exec('DROP TRIGGER full; INSERT INTO stepfold_version VALUES (99)')
  expect((await answer()).run.status).toBe('done')
  const older = sqliteRuns(database)
  await expect(older.list()).rejects.toThrow('needs a later stepfold')
  await Promise.all([runs.close(), older.close()])
})

testRefundService()
