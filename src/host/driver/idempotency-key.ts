// A request's idempotency key is its id, with each count replaced by the request's number within its attempt.
// A retry or a reopening raises the counts (RUN-5), but numbers its requests from 1 again.
import type { Request } from '../../machine/model/executor.js'
import type { FrameControl } from '../../machine/model/run.js'
import { isExternal } from '../../nodes/is-external.js'
import { REQUEST_INDEX } from '../../nodes/wrappers/request-index.js'

/** For each pending request, the index at each level of children. Left out if all are 0, as they mostly are. */
export function findRequestIndexes(
  { tasks }: FrameControl,
  above: readonly number[] = [],
  found = new Map<string, readonly number[]>(),
): ReadonlyMap<string, readonly number[]> {
  for (const task of tasks) {
    const index = task.memory[REQUEST_INDEX]
    const indexes = [...above, typeof index === 'number' ? index : 0]
    if (task.phase === 'asked' && indexes.some(Boolean)) found.set(task.request.id, indexes)
    if (task.phase === 'spawned') for (const { frame } of task.brood.live) findRequestIndexes(frame, indexes, found)
  }
  return found
}

export function makeIdempotencyKey({ id, kind }: Request, indexes: readonly number[] = []): string {
  // These come between a node's own requests, and must not share their keys.
  if (!isExternal(kind)) return `${id}/${kind}`
  let level = 0
  return id.replace(/:\d+(?=\/|$)/g, () => `:${(indexes[level++] ?? 0) + 1}`)
}
