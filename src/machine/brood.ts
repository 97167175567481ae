// The children of a spawn. Each has its own state and takes its own steps, so none waits for another.
import * as E from 'fp-ts/lib/Either.js'
import { freeze } from 'immer'
import { openStore, publish } from '../state/store.js'
import { catchFault, fail } from '../value/fault.js'
import type { Json, JsonList } from '../value/json.js'
import { freezeAndMeasure } from '../value/measure.js'
import { type Call, halt, idOf, nameOf, type Site, snapshotOf } from './call.js'
import type { Failure, ChildSpec, Spawn } from './model/executor.js'
import { advanceFrame } from './fold.js'
import { type ChildrenState, type Child, type Ended, firstFrame, type Frame, type TaskBase } from './model/run.js'
import { blame, type Seat } from './task.js'

const CHUNK = 128

export const newBrood = ({ items, concurrency = items.length }: Spawn): ChildrenState => ({
  items: freeze(items, true),
  concurrency: Math.max(concurrency, 1),
  started: 0,
  live: [],
  ended: [],
  size: 0,
})

export function withEnded(chunks: ChildrenState['ended'], added: readonly Ended[]): ChildrenState['ended'] {
  if (added.length === 0) return chunks
  const grown = [...chunks]
  const loose = [...(grown.pop() ?? []), ...added]
  for (let from = 0; from < loose.length; from += CHUNK) grown.push(loose.slice(from, from + CHUNK))
  return grown
}

const tooLarge = (maxSize: number): E.Either<Failure, never> =>
  fail(
    'LIMIT_EXCEEDED',
    `The results would print as over ${maxSize} characters. Keep less with "result", or raise limits.max_value_size.`,
  )

/** A child that only waits, and has been given no answer, need not be opened. */
const isIdle = ({ tasks }: Frame, { answers }: Call): boolean =>
  tasks.length > 0 && tasks.every((task) => task.phase === 'asked' && !answers.has(task.request.id))

/** The results in item order, or the fault of the lowest item. */
function resultsOf({ ended, size }: ChildrenState, maxSize: number): E.Either<Failure, JsonList> {
  const results: Json[] = []
  for (const child of ended.flat().sort((a, b) => a.item - b.item)) {
    if ('failure' in child) return E.left(child.failure)
    results.push(child.result)
  }
  return size > maxSize ? tooLarge(maxSize) : E.right(results)
}

/** Advances the live children, then starts as many more as may run. `end` is there once all have ended. */
export function advanceBrood(
  seat: Seat,
  nursery: ChildSpec,
  task: TaskBase & { readonly brood: ChildrenState },
): { readonly brood: ChildrenState; readonly end?: E.Either<Failure, JsonList> } {
  const { call, site, snapshot, node } = seat
  const { items, concurrency } = task.brood
  const graph = nursery.graph()
  const guarded = site.guarded || node.executor.recover !== undefined
  const id = idOf(site, snapshot.step, task)
  const prefix = nursery.inline ? site.prefix : `${nameOf(site, node)}/`
  const depth = site.depth + (nursery.inline ? 0 : 1)
  const siteOf = (item: number): Site => ({
    graph,
    id: `${id}/${item}`,
    prefix,
    items: Object.freeze([...site.items, item]),
    depth,
    guarded,
  })

  const live: Child[] = []
  const ended: Ended[] = []
  let { started, size } = task.brood

  // Results are measured as they come, and dropped once they are too many to be kept. Where a fault may be caught it
  // waits for the last child, so that it does not depend on the order of answers.
  const { max_value_size } = call.limits
  function resultOf(frame: Frame): E.Either<Failure, Json> {
    const result = nursery.leave(snapshotOf(call, prefix, frame.state, frame.notes, frame.steps))
    if (E.isLeft(result) || items.length === 1) return result
    const grown = size + freezeAndMeasure(result.right).size
    if (grown > max_value_size && !guarded) return tooLarge(max_value_size)
    size = grown
    return size > max_value_size ? E.right(null) : result
  }

  function advance({ item, frame: before }: Child): void {
    const store = openStore(before.state)
    const { position, end } = advanceFrame(call, siteOf(item), store, before)
    const frame = { state: publish(store), ...position }
    if (end === 'open') return void live.push({ item, frame })
    const result = end === 'done' ? catchFault('EFFECT_FAILED', () => resultOf(frame)) : E.left(end)
    if (E.isRight(result)) return void ended.push({ item, result: result.right })
    if (guarded) return void ended.push({ item, failure: blame(seat, result.left), frame })
    halt(call, blame(seat, result.left))
    live.push({ item, frame })
  }

  for (const child of task.brood.live) {
    if (live.length < concurrency && !isIdle(child.frame, call)) advance(child)
    else live.push(child)
  }

  while (started < items.length && live.length < concurrency && !call.stop) {
    const item = started
    const entry = catchFault('EFFECT_FAILED', () => nursery.enter(snapshot, items[item] ?? null, item))
    if (E.isLeft(entry) && !guarded) {
      halt(call, blame(seat, entry.left))
      break
    }
    started++
    if (E.isLeft(entry)) ended.push({ item, failure: blame(seat, entry.left) })
    else
      advance({
        item,
        frame: firstFrame(entry.right.state, entry.right.at ?? graph.start, freeze(entry.right.notes, true)),
      })
  }

  const brood = { items, concurrency, started, live, ended: withEnded(task.brood.ended, ended), size }
  return started === items.length && live.length === 0 ? { brood, end: resultsOf(brood, max_value_size) } : { brood }
}
