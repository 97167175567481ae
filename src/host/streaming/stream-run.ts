// A run, read as it happens. The stream passes beside the run: no reader can slow it down or change it.
import type { Request } from '../../machine/model/executor.js'
import type { Driven, HostEvent, Observer } from '../observer.js'
import { resumeRun, type ResumeRunOptions, startRun, type StartRunOptions } from '../runs.js'
import type { Store } from '../stores/store.js'
import { createBoundedQueue } from './bounded-queue.js'
import type { ModelChunk } from './chunks.js'
import { trackDiscards } from './discards.js'

/** More types may be added. */
export type StreamEvent<Chunk = ModelChunk> =
  | HostEvent
  /** What a handler emitted. */
  | { readonly type: 'chunk'; readonly node: string; readonly request: Request; readonly chunk: Chunk }
  /** The chunks of this request no longer count: its attempt failed or was stopped. */
  | { readonly type: 'discard'; readonly node: string; readonly request: Request }
  /** The reader fell too far behind, and misses so many events here. */
  | { readonly type: 'overflow'; readonly dropped: number }
  /** Always the last. */
  | ({ readonly type: 'end' } & Driven)

/** It can be read once. If the call is refused, reading throws. `Chunk` is what your handlers emit. */
export interface RunStream<Chunk = ModelChunk> extends AsyncIterable<StreamEvent<Chunk>> {
  /** What `startRun` or `resumeRun` gives, whether or not the stream is read. */
  readonly result: Promise<Driven>
}

/** Streams any call that drives a run and takes an observer. */
export function streamCall<Chunk>(call: (observer: Observer) => Promise<Driven>): RunStream<Chunk> {
  const queue = createBoundedQueue<StreamEvent<Chunk>>((dropped) => ({ type: 'overflow', dropped }))
  const discards = trackDiscards()
  const discard = (request: Request): void => queue.push({ type: 'discard', node: request.node, request }, null)
  const result = call({
    onChunk(chunk, request) {
      discards.noteChunk(request)
      queue.push({ type: 'chunk', node: request.node, request, chunk: chunk as Chunk }, chunk)
    },
    onEvent(event) {
      discards.findVoided(event).forEach(discard)
      queue.push(event, event)
    },
  })
  function close(): void {
    discards.findUnanswered().forEach(discard)
    queue.close()
  }
  result.then(close, close)
  return {
    result,
    async *[Symbol.asyncIterator]() {
      yield* queue.items
      yield { type: 'end', ...(await result) }
    },
  }
}

export const withObserver = <Options extends StartRunOptions>(options: Options, observer: Observer): Options => ({
  ...options,
  observers: [...(options.observers ?? []), observer],
})

/** `startRun`, as a stream. */
export const streamRun = <Chunk = ModelChunk>(
  workflow: unknown,
  input: object = {},
  options: StartRunOptions = {},
): RunStream<Chunk> => streamCall(async (observer) => startRun(workflow, input, withObserver(options, observer)))

/** `resumeRun`, as a stream. */
export const streamResume = <Chunk = ModelChunk>(store: Store, options: ResumeRunOptions = {}): RunStream<Chunk> =>
  streamCall(async (observer) => resumeRun(store, withObserver(options, observer)))
