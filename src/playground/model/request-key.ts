// How a request is recognised in another run. Its id will not do: that holds step numbers, which most edits change.
import type { Request } from '../../machine/model/executor.js'
import type { FrameControl, Run } from '../../machine/model/run.js'
import { isExternal } from '../../nodes/is-external.js'
import { fingerprint } from '../../value/fingerprint.js'
import type { Json } from '../../value/json.js'

/** An open request that someone has to answer. */
export interface KeyedRequest {
  readonly request: Request
  /** The index of its item at each level of children. */
  readonly indexes: readonly number[]
  /** The node, the indexes, and how many requests the node has made for them before. */
  readonly key: string
  /** A hash of what it is about: the items and, where a person is asked, the question. A prompt is no part of it. */
  readonly subject: string
}

export interface OpenRequests {
  /** By request id, in the order of `run.pending`. */
  readonly open: ReadonlyMap<string, KeyedRequest>
  /** How many requests each node has made so far, for each list of indexes. */
  readonly counts: ReadonlyMap<string, number>
}

export const NO_REQUESTS: OpenRequests = { open: new Map(), counts: new Map() }

/** The requests of one visit to a node, such as its attempts, have ids that differ only in their last count (RUN-5). */
export const areOfOneVisit = (a: string, b: string): boolean => a.replace(/\d+$/, '') === b.replace(/\d+$/, '')

type Located = readonly [request: Request, indexes: readonly number[], items: readonly Json[]]

function* walkRequests({ tasks }: FrameControl, indexes: number[], items: Json[]): Iterable<Located> {
  for (const task of tasks) {
    if (task.phase === 'asked' && isExternal(task.request.kind)) yield [task.request, indexes, items]
    if (task.phase !== 'spawned') continue
    for (const { item, frame } of task.brood.live)
      yield* walkRequests(frame, [...indexes, item], [...items, task.brood.items[item] ?? null])
  }
}

/** Gives a key to each request that the run has opened since `before`. */
export function keyRequests(before: OpenRequests, run: Run): OpenRequests {
  const open = new Map<string, KeyedRequest>()
  const counted = new Map<string, number>()
  function assignKey([request, indexes, items]: Located): KeyedRequest {
    const { node, kind, payload } = request
    const asker = JSON.stringify([node, ...indexes])
    const count = counted.get(asker) ?? before.counts.get(asker) ?? 0
    counted.set(asker, count + 1)
    const subject = fingerprint([kind, items, kind === 'human' ? payload : null])
    return { request, indexes, key: `${asker}${count}`, subject }
  }
  // A failed run has withdrawn its requests, though its frames still hold them.
  for (const located of run.status === 'failed' ? [] : walkRequests(run.frame, [], []))
    open.set(located[0].id, before.open.get(located[0].id) ?? assignKey(located))
  return { open, counts: counted.size === 0 ? before.counts : new Map([...before.counts, ...counted]) }
}
