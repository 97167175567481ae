// How the time of a chat's turn grows, when the run is resumed from its journal for each. `npm run bench:durable`
// measures the same on disk.
import { memoryStore } from '../../dist/host/index.js'
import { timeTurnsAfter } from '../durable/late-turns.js'

export async function journal() {
  const stores = { 500: memoryStore(), 5000: memoryStore() }
  const [early, late] = await timeTurnsAfter([500, 5000], (id) => stores[id])
  const work = 'a journalled chat: turn 5,000 over turn 500'
  return { targets: [{ work, value: late / early, atMost: 15, milliseconds: late }] }
}
