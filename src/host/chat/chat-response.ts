// A run's stream as the `Response` that `useChat` reads.
import type { UIMessageChunk } from 'ai'
import { isObject } from '../../value/json.js'
import type { StreamEvent } from '../streaming/stream-run.js'
import { createUiTranslator, type Shown } from './ui-chunks.js'

export interface ChatResponseOptions extends Pick<Shown, 'show'> {
  /** Gives the client's text for a run's fault, or for what the call threw. Default: logs it, and gives its code. */
  readonly onError?: (error: unknown) => string
}

const HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache',
  'x-vercel-ai-ui-message-stream': 'v1',
  'x-accel-buffering': 'no',
}

const TOO_SLOW = { code: 'READER_TOO_SLOW', message: 'The client fell too far behind the run.' }

/** A message may quote a prompt or name a server, which is not for the client to see. */
function logAndShowCode(error: unknown): string {
  console.error(error)
  return isObject(error) && typeof error['code'] === 'string' ? `The run failed: ${error['code']}.` : 'The run failed.'
}

async function* toUiChunks(
  events: AsyncIterable<StreamEvent<unknown>>,
  { onError = logAndShowCode, ...shown }: ChatResponseOptions & Shown,
): AsyncGenerator<UIMessageChunk> {
  const translate = createUiTranslator(shown)
  yield { type: 'start' }
  try {
    for await (const event of events) {
      yield* translate(event)
      const error = event.type === 'overflow' ? TOO_SLOW : event.type === 'end' && event.run.fault
      if (!error) continue
      yield { type: 'error', errorText: onError(error) }
      return
    }
    yield { type: 'finish' }
  } catch (thrown) {
    yield { type: 'error', errorText: onError(thrown) }
  }
}

export function respondToChat(
  events: AsyncIterable<StreamEvent<unknown>>,
  options: ChatResponseOptions & Shown,
): Response {
  const chunks = toUiChunks(events, options)
  const encoder = new TextEncoder()
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await chunks.next()
      controller.enqueue(encoder.encode(`data: ${next.done ? '[DONE]' : JSON.stringify(next.value)}\n\n`))
      if (next.done) controller.close()
    },
    cancel: () => void chunks.return(undefined),
  })
  return new Response(body, { headers: HEADERS })
}

/** Turns what `streamRun` or `streamResume` gives into a response for `useChat`. The run goes on if the client leaves. */
export const toChatResponse: (
  stream: AsyncIterable<StreamEvent<unknown>>,
  options?: ChatResponseOptions,
) => Response = (stream, options = {}) => respondToChat(stream, options)
