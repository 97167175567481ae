// The entry point `stepfold/ai`: models, through the AI SDK. Whatever is exported here stays in every later release.
export type { DecisionPayload } from '../../nodes/payloads.js'
export { aiHandlers, type AiHandlers } from './ai/handlers.js'
export type { AiSettings, Endpoint, Model } from './ai/settings.js'
export { type DurableAgent, durableAgent, type DurableAgentSettings } from '../agent/durable-agent.js'
export { type ChatResponseOptions, toChatResponse } from '../chat/chat-response.js'
export { chatRoute, type ChatRouteOptions } from '../chat/chat-route.js'
