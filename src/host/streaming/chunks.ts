// What the built-in handlers emit. The names are those of the AI SDK's `fullStream`.
import { isObject } from '../../value/json.js'

interface OfCall {
  readonly toolCallId: string
  readonly toolName: string
}

export interface Delta {
  readonly type: 'text-delta' | 'reasoning-delta'
  readonly text: string
}

export type ModelChunk =
  | Delta
  | (OfCall & { readonly type: 'tool-call'; readonly input: unknown })
  | (OfCall & { readonly type: 'tool-result'; readonly output: unknown; readonly preliminary?: boolean })
  | (OfCall & { readonly type: 'tool-error'; readonly error: string })

export const isDelta = (chunk: unknown): chunk is Delta =>
  isObject(chunk) &&
  (chunk['type'] === 'text-delta' || chunk['type'] === 'reasoning-delta') &&
  typeof chunk['text'] === 'string'

export const isModelChunk = (chunk: unknown): chunk is ModelChunk =>
  isDelta(chunk) ||
  (isObject(chunk) &&
    (chunk['type'] === 'tool-call' || chunk['type'] === 'tool-result' || chunk['type'] === 'tool-error') &&
    typeof chunk['toolCallId'] === 'string' &&
    typeof chunk['toolName'] === 'string')
