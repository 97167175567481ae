// From the events of a run to the chunks of one assistant's message, in the AI SDK's UI message stream protocol.
import type { UIMessageChunk } from 'ai'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Run } from '../../machine/model/run.js'
import { isList, isObject, type Json, type JsonObject } from '../../value/json.js'
import { printContent } from '../handlers/ai/content.js'
import { DISCARDED } from '../handlers/ai/ui-messages.js'
import { CONFIGURATION_CODES } from '../handlers/failure.js'
import { type Delta, isDelta, isModelChunk } from '../streaming/chunks.js'
import type { StreamEvent } from '../streaming/stream-run.js'

type Chunks = Generator<UIMessageChunk, void, void>

/** What has been sent for one request to a model. */
interface Turn {
  /** Text parts stay open until their step is committed, since only an open part can be marked as discarded. */
  readonly texts: string[]
  current?: { readonly type: Delta['type']; readonly id: string }
  /** A tool has answered, so what the model says next is a new step. */
  needsStep: boolean
}

export interface Shown {
  /** The full names of the nodes whose words are shown. Default: every `llm` and `agent` that has no schema. */
  readonly show?: readonly string[]
  /** The tool calls that the client has from an earlier response. */
  readonly toolCallIds?: Iterable<string>
}

/** The tool call that a `tool` or a `human` request is about. */
function getToolCallId({ payload: { options } }: Request): string | undefined {
  return isObject(options) && typeof options['tool_call_id'] === 'string' ? options['tool_call_id'] : undefined
}

export const getToolCalls = (ok: Json): readonly JsonObject[] =>
  isObject(ok) && isList(ok['tool_calls']) ? ok['tool_calls'].filter(isObject) : []

export const getText = (ok: Json): string => printContent(isObject(ok) ? ok['text'] : ok)

export function createUiTranslator({ show, toolCallIds }: Shown): (event: StreamEvent<unknown>) => Chunks {
  const turns = new Map<string, Turn>()
  // The client fails on the outcome of a call that it has not been told of.
  const calls = new Set(toolCallIds)
  const earlierCalls = new Set(calls)
  let lastText: string | undefined
  let partCount = 0

  const isShown = ({ kind, node, payload }: Request): boolean =>
    (kind === 'llm' || kind === 'agent') && (show ? show.includes(node) : payload['schema'] === undefined)

  function* enter(id: string): Generator<UIMessageChunk, Turn, void> {
    const turn = turns.get(id) ?? { texts: [], needsStep: true }
    turns.set(id, turn)
    if (turn.needsStep) yield { type: 'start-step' }
    turn.needsStep = false
    return turn
  }

  function* endReasoning(turn: Turn): Chunks {
    if (turn.current?.type === 'reasoning-delta') yield { type: 'reasoning-end', id: turn.current.id }
    turn.current = undefined
  }

  function* say(requestId: string, { type, text }: Delta): Chunks {
    const turn = yield* enter(requestId)
    if (turn.current?.type !== type) {
      yield* endReasoning(turn)
      const id = String(partCount++)
      turn.current = { type, id }
      if (type === 'text-delta') turn.texts.push(id)
      yield { type: type === 'text-delta' ? 'text-start' : 'reasoning-start', id }
    }
    yield { type, id: turn.current.id, delta: text }
  }

  function* leave(requestId: string, isDiscarded = false): Chunks {
    const turn = turns.get(requestId)
    if (!turn) return
    turns.delete(requestId)
    yield* endReasoning(turn)
    for (const id of turn.texts) yield { type: 'text-end', id, ...(isDiscarded && { providerMetadata: DISCARDED }) }
  }

  function* announce(requestId: string, toolCallId: string, toolName: string, input: unknown): Chunks {
    yield* endReasoning(yield* enter(requestId))
    calls.add(toolCallId)
    yield { type: 'tool-input-available', toolCallId, toolName, input }
  }

  function* onChunk(chunk: unknown, request: Request): Chunks {
    if (isObject(chunk) && printContent(chunk['type']).startsWith('data-')) return yield chunk as UIMessageChunk
    if (!isModelChunk(chunk)) return
    if (isDelta(chunk)) return isShown(request) ? yield* say(request.id, chunk) : undefined
    const { toolCallId } = chunk
    // An `llm`'s calls wait for its answer, because the client cannot be told to forget one.
    if (chunk.type === 'tool-call' && request.kind === 'agent' && isShown(request))
      yield* announce(request.id, toolCallId, chunk.toolName, chunk.input)
    if (chunk.type === 'tool-call' || !calls.has(toolCallId)) return
    const turn = turns.get(request.id)
    if (turn) turn.needsStep = true
    yield chunk.type === 'tool-error'
      ? { type: 'tool-output-error', toolCallId, errorText: chunk.error }
      : { type: 'tool-output-available', toolCallId, output: chunk.output, preliminary: chunk.preliminary }
  }

  function* onModelAnswer({ id }: Request, ok: Json): Chunks {
    lastText = getText(ok)
    // A cached answer, or that of a handler which does not stream.
    if (lastText !== '' && !turns.get(id)?.texts.length) yield* say(id, { type: 'text-delta', text: lastText })
    for (const call of getToolCalls(ok)) {
      const toolCallId = printContent(call['id'])
      yield* announce(id, toolCallId, printContent(call['name']), call['arguments'])
      if (call['error']) yield { type: 'tool-output-error', toolCallId, errorText: printContent(call['error']) }
    }
  }

  function* onAnswer(request: Request, answer: Answer): Chunks {
    if (isShown(request)) return 'ok' in answer ? yield* onModelAnswer(request, answer.ok) : undefined
    const toolCallId = getToolCallId(request)
    if (toolCallId === undefined || !calls.has(toolCallId)) return
    if ('fail' in answer) {
      // The client would post the error back, and the model must not be told of one in the configuration.
      if (!CONFIGURATION_CODES.includes(answer.code ?? ''))
        yield { type: 'tool-output-error', toolCallId, errorText: answer.fail }
    } else if (request.kind !== 'human') yield { type: 'tool-output-available', toolCallId, output: answer.ok }
    else if (isObject(answer.ok) && answer.ok['approved'] === false) {
      // Asking again would make the client forget its answer.
      if (!earlierCalls.has(toolCallId)) yield { type: 'tool-approval-request', toolCallId, approvalId: request.id }
      yield { type: 'tool-output-denied', toolCallId }
    }
  }

  function* onEnd({ status, state: { reply }, pending }: Run): Chunks {
    if (status === 'done' && typeof reply === 'string' && reply !== '' && reply !== lastText)
      yield* say('reply', { type: 'text-delta', text: reply })
    for (const id of turns.keys()) yield* leave(id)
    for (const request of pending.filter(({ kind }) => kind === 'human')) {
      const toolCallId = getToolCallId(request)
      const { prompt, schema } = request.payload
      yield toolCallId !== undefined && calls.has(toolCallId)
        ? { type: 'tool-approval-request', toolCallId, approvalId: request.id }
        : { type: 'data-question', id: request.id, data: { prompt, schema } }
    }
  }

  return function* (event) {
    if (event.type === 'chunk') yield* onChunk(event.chunk, event.request)
    if (event.type === 'answer') yield* onAnswer(event.request, event.answer)
    if (event.type === 'discard') yield* leave(event.request.id, true)
    if (event.type === 'step' && event.items.length === 0) for (const id of turns.keys()) yield* leave(id)
    if (event.type === 'end') yield* onEnd(event.run)
  }
}
