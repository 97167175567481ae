// A queue between a writer that never waits and a reader that may be slow or gone.

/** In characters, roughly. */
const CAPACITY = 2 ** 23
const OVERHEAD = 256
/** So many items are kept whatever their size, since one large value is no sign of a slow reader. */
const ALWAYS_KEPT = 64

/** Stops counting at the most that one item may weigh, so it also ends on a cycle. */
function weigh(value: unknown): number {
  const most = CAPACITY / ALWAYS_KEPT
  let weight = OVERHEAD
  for (const pending = [value]; pending.length > 0 && weight < most; weight += 8) {
    const next = pending.pop()
    if (typeof next === 'string') weight += next.length
    else if (ArrayBuffer.isView(next)) weight += next.byteLength
    else if (typeof next === 'object' && next !== null)
      pending.push(...(Object.values(next).slice(0, most / 8) as unknown[]))
  }
  return Math.min(weight, most)
}

export interface BoundedQueue<A> {
  readonly items: ReadableStream<A>
  /** `held` is the part of the item that takes up memory. */
  readonly push: (item: A, held: unknown) => void
  readonly close: () => void
}

/** While the queue is full, items are dropped, and `onGap` makes the item that stands in their place. */
export function createBoundedQueue<A>(onGap: (dropped: number) => A): BoundedQueue<A> {
  let controller: ReadableStreamDefaultController<A> | undefined
  let weight = 0
  let dropped = 0
  const items = new ReadableStream<A>(
    { start: (own) => void (controller = own), cancel: () => void (controller = undefined) },
    { highWaterMark: CAPACITY, size: () => weight },
  )

  function reportGap(): void {
    weight = OVERHEAD
    if (dropped > 0) controller?.enqueue(onGap(dropped))
    dropped = 0
  }

  return {
    items,
    push(item, held) {
      if (!controller) return
      if ((controller.desiredSize ?? 0) <= 0) return void dropped++
      reportGap()
      weight = weigh(held)
      controller.enqueue(item)
    },
    close() {
      reportGap()
      controller?.close()
      controller = undefined
    },
  }
}
