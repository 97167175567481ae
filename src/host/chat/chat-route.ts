// The server side of `useChat`, with one stored run for each answer of the assistant.
import * as E from 'fp-ts/lib/Either.js'
import { canonical, describe } from '../../value/json.js'
import { unpackFlow } from '../flow.js'
import { finalError } from '../handlers/failure.js'
import { digest } from '../handlers/idempotency-keys.js'
import { type HistoryEvent, readHistory } from '../operations/history.js'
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

/** The run's earlier answers that the client lacks, as it does after a crash or a lost connection. */
function findMissed(history: readonly HistoryEvent[], { parts }: ChatPost): StreamEvent[] {
  return history.flatMap((event) => {
    if (event.type !== 'answer') return []
    if (!('ok' in event.answer)) return [event]
    const { ok } = event.answer
    const [call] = getToolCalls(ok)
    const isKnown = parts.some((part) => (call ? part['toolCallId'] === call['id'] : part['text'] === getText(ok)))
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

  const start = (runId: string, { chatId, messages }: ChatPost): AsyncIterable<StreamEvent> =>
    streamRun(document, { messages }, { ...options, store: storeOf(runId), runId, threadId: chatId })

  async function open(post: ChatPost): Promise<AsyncIterable<StreamEvent<unknown>>> {
    const question = digest(canonical([post.chatId, post.messages.length, post.messages.at(-1) ?? null]))
    let count = 0
    while (await exists(`${question}-${count + 1}`)) count++
    if (count === 0) return start(`${question}-1`, post)
    const store = storeOf(`${question}-${count}`)
    const { run } = await readRun(store, options)
    const isFinal = run.status === 'done' || ['STOPPED', 'CANCELLED'].includes(run.fault?.code ?? '')
    if (post.regenerates && isFinal) return start(`${question}-${count + 1}`, post)
    const missed = findMissed(await readHistory(store, options), post)
    const answers = run.pending.flatMap(({ id, kind }) => {
      const approval = kind === 'human' ? findApproval(post, id) : undefined
      return approval ? [[id, approval] as const] : []
    })
    const stream = streamResume(store, { ...options, answers: Object.fromEntries(answers), reopen: !isFinal })
    return (async function* (): Events {
      yield* missed
      yield* stream
    })()
  }

  return async (request) => {
    const post = readChatPost(await request.json().catch(() => undefined))
    if (E.isLeft(post)) return new Response(post.left, { status: 400 })
    const toolCallIds = post.right.parts.flatMap(({ toolCallId }) => (typeof toolCallId === 'string' ? toolCallId : []))
    return respondToChat(await open(post.right), { show, onError, toolCallIds })
  }
}
