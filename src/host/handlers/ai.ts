// The entry point `stepfold/ai`: models, through the AI SDK. Whatever is exported here stays in every later release.
export type { DecisionPayload } from '../../nodes/payloads.js'
export { aiHandlers, type AiHandlers } from './ai/handlers.js'
export type { AiSettings, Endpoint, Model } from './ai/settings.js'
