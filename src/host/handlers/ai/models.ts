// Which model a request goes to.
import { getOwn } from '../../../value/json.js'
import { finalError } from '../failure.js'
import { findConfigured } from '../settings.js'
import { createEndpointModel } from './endpoint.js'
import type { AiSettings, Model } from './settings.js'

const SET_UP =
  'Set OPENAI_BASE_URL (for OpenAI itself, https://api.openai.com/v1) and OPENAI_API_KEY, or give ai.endpoint, ai.provider or ai.models in the config.'

/** Never a text, which the SDK would send to its own gateway. */
export async function resolveModel(asked: string | undefined, settings: AiSettings, streams: boolean): Promise<Model> {
  const { model, models = {}, provider, endpoint } = settings
  const wanted = asked || model
  if (wanted === undefined)
    throw finalError(
      'NOT_CONFIGURED',
      `There is no default model. Set OPENAI_MODEL, or ai.model in the config, or the node's "model".${(provider ?? endpoint) ? '' : ` ${SET_UP}`}`,
    )
  const found = typeof wanted === 'string' ? (getOwn(models, wanted) ?? wanted) : wanted
  if (typeof found !== 'string') return found
  if (typeof model === 'object' && model.modelId === found) return model
  if (provider) return provider(found)
  if (endpoint) return createEndpointModel(endpoint, found, streams)
  const usable = Object.entries(models).flatMap(([name, one]) =>
    typeof one === 'string' ? [] : [[name, one] as const],
  )
  return findConfigured('model', found, Object.fromEntries(usable), SET_UP)
}
