// `stepfold/ai`: models, through the AI SDK.
import type { Request } from '../../machine/model/executor.js'
import type { AgentPayload, DecidePayload, DecisionPayload, LlmPayload } from '../../nodes/payloads.js'
import { validatorOf } from '../../nodes/compile/answer-schema.js'
import * as C from '../../value/codec.js'
import { isObject, type Json, getOwn } from '../../value/json.js'
import { type Handler, type HandlerContext, HandlerError } from '../handler.js'
import { asPrompt } from './ai/decision.js'
import { Endpoint, secretsOfEndpoint } from './ai/endpoint.js'
import { type AiSettings, generate } from './ai/generate.js'
import { misfitOf, valueOf } from './ai/output.js'
import { classSchema, intentsOf, refuseApproval } from './ai/studio.js'
import { guarded } from '../secrets.js'
import { checkSettings } from './settings.js'

export type { AiSettings, DecisionPayload, Endpoint }
export type { Model } from './ai/models.js'

export type AiHandlers = {
  readonly llm: Handler<LlmPayload>
  readonly agent: Handler<AgentPayload>
  readonly decide: Handler<DecidePayload>
  /** Stands in for the service behind Superstep's Decision node. */
  readonly decision: Handler<DecisionPayload>
}

const Model = C.leaf(
  "a model's name, or a model of the AI SDK",
  {},
  (value) => C.name.is(value) || (isObject(value) && 'doGenerate' in value),
)
const Settings = C.shape(
  {},
  {
    model: Model,
    models: C.record(Model),
    provider: C.leaf('a function from a name to a model', {}, (value) => typeof value === 'function'),
    endpoint: C.object,
    tools: C.object,
    mcp: C.object,
    maxRounds: C.integer(1),
    schemas: C.record(C.object),
    secrets: C.list(C.text),
  },
)

function answerOf(text: string, schema: Json | undefined): Json {
  if (schema === undefined) return text
  const value = valueOf(text, schema)
  return value === undefined ? misfitOf(text, schema) : value
}

/** Asks once, or with `runs` as an agent. */
async function answer(
  settings: AiSettings,
  request: Request<string, AgentPayload>,
  context: HandlerContext,
  runs: boolean,
): Promise<Json> {
  const ofClass = classSchema(request.payload, settings.schemas)
  const payload = { ...request.payload, schema: ofClass ?? request.payload.schema }
  if (runs) refuseApproval(payload)
  const { text, calls } = await generate(settings, { ...request, payload }, context, runs)
  if (calls.length > 0) return { text, tool_calls: calls }
  const value = answerOf(text, payload.schema)
  // The node does not know this schema, but does refuse a text.
  if (ofClass && validatorOf(ofClass).misses(value) !== undefined) return text
  return !runs && payload.tools?.length ? { text: value, tool_calls: [] } : value
}

/** The handlers of the requests that ask a model. */
export function aiHandlers(settings: AiSettings): AiHandlers {
  checkSettings(Settings, settings, 'ai')
  if (settings.endpoint) checkSettings(Endpoint, settings.endpoint, 'ai.endpoint')
  const secrets = [...(settings.secrets ?? []), ...(settings.endpoint ? secretsOfEndpoint(settings.endpoint) : [])]
  return {
    llm: guarded(secrets, (request, context) => answer(settings, request, context, false)),
    agent: guarded(secrets, (request, context) => answer(settings, request, context, true)),

    decide: guarded(secrets, async (request, context) => {
      const { choices, system, ...rest } = request.payload
      const schema = { type: 'string', enum: choices }
      // Some servers only constrain the reply, and never show the schema to the model.
      const told = `Choose exactly one of these: ${JSON.stringify(choices)}.${intentsOf(rest)} Answer with JSON: {"value": your choice}.`
      const options = { strict: true, ...(isObject(rest.options) && rest.options) }
      const payload = { ...rest, options, schema, system: system ? `${system}\n\n${told}` : told }
      const { text } = await generate(settings, { ...request, payload }, context, false)
      const value = valueOf(text, schema) ?? text
      const label = typeof value === 'string' ? value : JSON.stringify(value)
      return choices.includes(label) ? label : label.trim()
    }),

    decision: guarded(secrets, async (request, context) => {
      // The node names a model of Superstep's own service, which means nothing here unless `models` says so.
      const { model = '' } = request.payload
      const payload = { ...asPrompt(request.payload), model: getOwn(settings.models ?? {}, model) ? model : undefined }
      const { text } = await generate(settings, { ...request, payload }, context, false)
      const answers = valueOf(text, payload.schema) ?? text
      // Superstep trusts its service, so the node would store a label or a number that is out of range.
      const miss = validatorOf({ ...payload.schema, additionalProperties: true }).misses(answers)
      if (miss === undefined) return answers
      throw new HandlerError(`The model's answers do not fit the questions: ${miss}`, { code: 'OUTPUT_INVALID' })
    }),
  }
}
