// How the time of a chat's turn grows, when the run is resumed from its journal for each.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileStore } from '../../dist/host/index.js'
import { timeTurnsAfter } from '../durable/late-turns.js'

export async function journal() {
  const folder = mkdtempSync(join(tmpdir(), 'stepfold-bench-'))
  try {
    const [early, late] = await timeTurnsAfter([500, 5000], (id) => fileStore(join(folder, id)))
    const work = 'a journalled chat: turn 5,000 over turn 500'
    return { targets: [{ work, value: late / early, atMost: 15, milliseconds: late }] }
  } finally {
    rmSync(folder, { recursive: true })
  }
}
