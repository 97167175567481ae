// What a node asks for that only some providers can carry. The others would drop it without a word.
import type { AgentPayload } from '../../../nodes/payloads.js'
import { isList, isObject, type JsonObject } from '../../../value/json.js'
import type { NodeOptions } from './call-options.js'
import { isOpenAiCompatible } from './middleware.js'
import type { Model } from './settings.js'

const hasName = (message: JsonObject): boolean => message['role'] !== 'tool' && typeof message['name'] === 'string'

const hasImageDetail = ({ content }: JsonObject): boolean =>
  isList(content) &&
  content.some((part) => isObject(part) && isObject(part['image_url']) && 'detail' in part['image_url'])

export function findUnsupported(model: Model, payload: AgentPayload, options: NodeOptions): string[] {
  if (isOpenAiCompatible(model)) return []
  const messages = (payload.messages ?? []).filter(isObject)
  const isOpenAi = /^(?:openai|azure)\b/.test(model.provider)
  const features = [
    messages.some(hasName) && "a message's name",
    !isOpenAi && messages.some(hasImageDetail) && 'image_url.detail',
    !isOpenAi && options.reasoning_effort !== undefined && 'reasoning_effort',
  ]
  return features.flatMap((feature) =>
    feature ? `unsupported: ${feature} is not passed to ${model.provider}. Use that provider's providerOptions.` : [],
  )
}
