// The server side of `useChat`, with one stored run for each answer of the assistant.
import * as E from 'fp-ts/lib/Either.js'
import { LRUCache } from 'lru-cache'
import { equal } from '../../value/equality.js'
import { canonical, describe } from '../../value/json.js'
import { sleep } from '../driver/timer.js'
import { unpackFlow } from '../flow.js'
import { finalError } from '../handlers/failure.js'
import { digest } from '../handlers/idempotency-keys.js'
import { type HistoryEvent, readHistory } from '../operations/history.js'
import { getErrorCode } from '../refuse.js'
import { readRun, type StartRunOptions } from '../runs.js'
import type { Store } from '../stores/store.js'
import { type StreamEvent, streamResume, streamRun } from '../streaming/stream-run.js'
import { type ChatPost, findApproval, readChatPost } from './chat-post.js'
import { type ChatResponseOptions, respondToChat } from './chat-response.js'
import { getText, getToolCalls } from './ui-chunks.js'

export interface ChatRouteOptions extends Omit<StartRunOptions, 'store' | 'runId' | 'threadId'>, ChatResponseOptions {
  /** Gives the store of a run. The id holds only digits, lower-case letters and `-`. */
  readonly store: (runId: string) => Store
}

type Events = AsyncGenerator<StreamEvent<unknown>>

/** The faults that another try of a request may mend. */
const REQUEST_FAULTS = ['EFFECT_FAILED', 'TIMEOUT', 'OUTPUT_INVALID', 'CHOICE_INVALID']

const POLL_MS = 200
const MOST_POLLS = 300

/** Waits up to a minute for an earlier post's call to let go of the run. Says whether it had to. */
async function waitUntilFree(store: Store, signal: AbortSignal): Promise<boolean> {
  for (let polls = 0; ; polls++) {
    try {
      const unlock = await store.lock?.()
      await unlock?.()
      return polls > 0
    } catch (error) {
      if (getErrorCode(error) !== 'JOURNAL_LOCKED') throw error
      if (polls === MOST_POLLS || signal.aborted) return true
    }
    await sleep(POLL_MS)
  }
}

/** The run's earlier answers that the client lacks, as it does after a crash or a lost connection. */
function findMissed(history: readonly HistoryEvent[], { parts }: ChatPost): StreamEvent[] {
  return history.flatMap((event) => {
    if (event.type !== 'answer') return []
    if (!('ok' in event.answer)) return [event]
    const { ok } = event.answer
    const [call] = getToolCalls(ok)
    const isKnown = parts.some((part) =>
      call
        ? part['toolCallId'] === call['id'] && equal(part['input'], call['arguments'])
        : part['text'] === getText(ok),
    )
    return isKnown && (event.request.kind === 'llm' || event.request.kind === 'agent') ? [] : [event]
  })
}

/**
 * A route for `useChat`, whose posted messages become the input `{ messages }`. A post that answers an approval, or
 * repeats one that broke off, resumes the run.
 */
export function chatRoute(workflow: unknown, given: ChatRouteOptions): (request: Request) => Promise<Response> {
  const { store: storeOf, show, onError, ...rest } = given
  if (typeof storeOf !== 'function')
    throw finalError(
      'CONFIG_INVALID',
      `chatRoute: "store" must be a function from a run's id to its store; found ${describe(storeOf)}.`,
    )
  const { document, options } = unpackFlow(workflow, rest)
  const exists = async (runId: string): Promise<boolean> => (await storeOf(runId).read()).length > 0

  /** The runs whose client left before the end. Asking again then means "go on", and not "give another answer". */
  const undelivered = new LRUCache<string, true>({ max: 10_000 })

  async function* deliver(runId: string, events: AsyncIterable<StreamEvent<unknown>>, signal: AbortSignal): Events {
    undelivered.set(runId, true)
    for await (const event of events) {
      if (event.type === 'end' && !signal.aborted) undelivered.delete(runId)
      yield event
    }
  }

  const start = (runId: string, { chatId, messages }: ChatPost, signal: AbortSignal): Events =>
    deliver(
      runId,
      streamRun(document, { messages }, { ...options, store: storeOf(runId), runId, threadId: chatId }),
      signal,
    )

  async function open(post: ChatPost, signal: AbortSignal): Promise<AsyncIterable<StreamEvent<unknown>>> {
    const question = digest(canonical([post.chatId, post.messages.length, post.messages.at(-1) ?? null]))
    let count = 0
    while (await exists(`${question}-${count + 1}`)) count++
    if (count === 0) return start(`${question}-1`, post, signal)
    const runId = `${question}-${count}`
    const store = storeOf(runId)
    const wasBusy = await waitUntilFree(store, signal)
    const { run } = await readRun(store, options)
    const reopen = REQUEST_FAULTS.includes(run.fault?.code ?? '')
    const isFinal = run.status === 'done' || (run.status === 'failed' && !reopen)
    // A client that asks again while the run goes on has lost its connection too, perhaps to another process.
    const isSeen = !wasBusy && !undelivered.has(runId)
    if (post.regenerates && isFinal && isSeen) return start(`${question}-${count + 1}`, post, signal)
    const missed = findMissed(await readHistory(store, options), post)
    const answers = run.pending.flatMap(({ id, kind }) => {
      const approval = kind === 'human' ? findApproval(post, id) : undefined
      return approval ? [[id, approval] as const] : []
    })
    const stream = streamResume(store, { ...options, answers: Object.fromEntries(answers), reopen })
    return (async function* (): Events {
      yield* missed
      yield* deliver(runId, stream, signal)
    })()
  }

  return async (request) => {
    const post = readChatPost(await request.json().catch(() => undefined))
    if (E.isLeft(post)) return new Response(post.left, { status: 400 })
    const toolCallIds = post.right.parts.flatMap(({ toolCallId }) => (typeof toolCallId === 'string' ? toolCallId : []))
    return respondToChat(await open(post.right, request.signal), { show, onError, toolCallIds })
  }
}
