// What NeuronAI Studio's nodes pass in `options`, for which the native nodes have no setting.
import type { AgentPayload, PromptPayload } from '../../../nodes/payloads.js'
import { type MaybeJson, isList, isObject, type JsonObject, getOwn } from '../../../value/json.js'
import { finalError } from '../failure.js'

const getOption = ({ options }: PromptPayload, key: string): MaybeJson =>
  isObject(options) ? getOwn(options, key) : undefined

/** Studio's schema is a PHP class, of which the file holds only the name. */
export function findClassSchema(
  payload: AgentPayload,
  schemas: Readonly<Record<string, JsonObject>> = {},
): JsonObject | undefined {
  const name = getOption(payload, 'output_class')
  if (typeof name !== 'string' || !isObject(payload.schema)) return undefined
  return getOwn(schemas, name) ?? { title: name.split('\\').at(-1) ?? name, ...payload.schema }
}

/** The names and descriptions of a classifier's intents. */
export function describeIntents(payload: PromptPayload): string {
  const intents = getOption(payload, 'intents')
  return isList(intents) || isObject(intents) ? ` They mean: ${JSON.stringify(intents)}.` : ''
}

/** One request cannot pause for a person, and to run the tools unasked would defeat the setting. */
export function refuseApproval(payload: AgentPayload): void {
  const wanted = getOption(payload, 'require_tool_approval')
  if (wanted && wanted !== '0' && payload.tools?.length)
    throw finalError(
      'REQUEST_INVALID',
      'This agent has "require_tool_approval", but its handler cannot pause for a person. Turn it off, or use an llm node with tools and a human node.',
    )
}
