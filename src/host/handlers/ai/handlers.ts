// The handlers of the requests that ask a model.
import { createValidator } from '../../../json-schema/compile.js'
import type { Request } from '../../../machine/model/executor.js'
import type { AgentPayload, DecidePayload, DecisionPayload, LlmPayload } from '../../../nodes/payloads.js'
import { getOwn, isObject, type Json } from '../../../value/json.js'
import { type Handler, type CallContext, HandlerError } from '../../handler.js'
import { withMasking, findSecrets } from '../../secrets.js'
import { chooseJsonParser } from '../parse-json.js'
import { toPrompt } from './decision.js'
import { findEndpointSecrets } from './endpoint.js'
import { generate } from './generate.js'
import { makeInvalidAnswer, dropThinking, extractValue } from './output.js'
import { type AiSettings, checkAiSettings } from './settings.js'
import { findClassSchema, describeIntents, refuseApproval } from './studio.js'

export type AiHandlers = {
  readonly llm: Handler<LlmPayload>
  readonly agent: Handler<AgentPayload>
  readonly decide: Handler<DecidePayload>
  /** Stands in for the service behind Superstep's Decision node. */
  readonly decision: Handler<DecisionPayload>
}

function readAnswer(text: string, schema: Json | undefined, context: CallContext): Json {
  if (schema === undefined) return text
  const value = extractValue(text, schema, chooseJsonParser(context))
  return value === undefined ? makeInvalidAnswer(text, schema) : value
}

/** Asks once, or with `runs` as an agent. */
async function askModel(
  settings: AiSettings,
  request: Request<string, AgentPayload>,
  context: CallContext,
  runs: boolean,
): Promise<Json> {
  const ofClass = findClassSchema(request.payload, settings.schemas)
  const payload = { ...request.payload, schema: ofClass ?? request.payload.schema }
  if (runs) refuseApproval(payload)
  const generated = await generate(settings, { ...request, payload }, context, runs)
  if (generated.tool_calls.length > 0) return generated
  const { text } = generated
  const value = readAnswer(text, payload.schema, context)
  // The node does not know this schema, but does refuse a text.
  if (ofClass && createValidator(ofClass)(value) !== undefined) return text
  return !runs && payload.tools?.length ? { text: value, tool_calls: [] } : value
}

export const findAiSecrets = ({ secrets = [], headers, endpoint }: AiSettings): string[] => [
  ...secrets,
  ...findSecrets(headers),
  ...(endpoint ? findEndpointSecrets(endpoint) : []),
]

/** The handlers of the requests that ask a model. */
export function aiHandlers(settings: AiSettings): AiHandlers {
  checkAiSettings(settings)
  const secrets = findAiSecrets(settings)
  return {
    llm: withMasking(secrets, (request, context) => askModel(settings, request, context, false)),
    agent: withMasking(secrets, (request, context) => askModel(settings, request, context, true)),

    decide: withMasking(secrets, async (request, context) => {
      const { choices, system, ...rest } = request.payload
      const schema = { type: 'string', enum: choices }
      // Some servers only constrain the reply, and never show the schema to the model.
      const told = `Choose exactly one of these: ${JSON.stringify(choices)}.${describeIntents(rest)} Answer with JSON: {"value": your choice}.`
      const options = { strict: true, ...(isObject(rest.options) && rest.options) }
      const payload = { ...rest, options, schema, system: system ? `${system}\n\n${told}` : told }
      const { text } = await generate(settings, { ...request, payload }, { ...context, streaming: false }, false)
      const value = extractValue(text, schema, chooseJsonParser(context)) ?? dropThinking(text).join('')
      const label = typeof value === 'string' ? value : JSON.stringify(value)
      return choices.includes(label) ? label : label.trim()
    }),

    decision: withMasking(secrets, async (request, context) => {
      // The node names a model of Superstep's own service, which means nothing here unless `models` says so.
      const { model = '' } = request.payload
      const payload = { ...toPrompt(request.payload), model: getOwn(settings.models ?? {}, model) ? model : undefined }
      const { text } = await generate(settings, { ...request, payload }, { ...context, streaming: false }, false)
      const answers = extractValue(text, payload.schema, chooseJsonParser(context)) ?? text
      // Superstep trusts its service, so the node would store a label or a number that is out of range.
      const miss = createValidator({ ...payload.schema, additionalProperties: true })(answers)
      if (miss === undefined) return answers
      throw new HandlerError(`The model's answers do not fit the questions: ${miss}`, { code: 'OUTPUT_INVALID' })
    }),
  }
}
