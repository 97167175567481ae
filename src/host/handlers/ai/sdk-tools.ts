// The offered tools as the AI SDK takes them.
import type * as Sdk from 'ai'
import * as E from 'fp-ts/lib/Either.js'
import { isStandardSchema } from '../../../builder/schemas.js'
import { createValidator } from '../../../json-schema/compile.js'
import { messageOf } from '../../../value/fault.js'
import { type Json, type JsonObject, pickKeys, quote } from '../../../value/json.js'
import { finalError } from '../failure.js'
import { parseArguments } from '../tool/call.js'
import { isLibrarySchema } from '../tool/definition.js'
import { toToolOutput } from './content.js'
import type { OfferedTool, OfferedTools } from './toolset.js'

export type RunTool = (tool: OfferedTool, input: Json, options: Sdk.ToolExecutionOptions) => Promise<Json>

const ANY_ARGUMENTS = { type: 'object', properties: {} }

/** Members of an SDK tool that mean the same here. */
const PASSED_ON = [
  'type',
  'id',
  'args',
  'title',
  'metadata',
  'providerOptions',
  'inputExamples',
  'supportsDeferredResults',
]
const CALLBACKS = ['onInputStart', 'onInputDelta', 'onInputAvailable', 'toModelOutput']

async function toJsonSchema(sdk: typeof Sdk, { name, parameters, definition }: OfferedTool): Promise<JsonObject> {
  const schema = parameters ?? definition?.inputSchema ?? definition?.parameters ?? ANY_ARGUMENTS
  if (!isLibrarySchema(schema)) return schema as JsonObject
  try {
    return (await sdk.asSchema(schema as Sdk.FlexibleSchema).jsonSchema) as JsonObject
  } catch (thrown) {
    throw finalError('CONFIG_INVALID', `The schema of the tool ${quote(name)} has no JSON Schema: ${messageOf(thrown)}`)
  }
}

/** The arguments stay as the model wrote them: they are stored as JSON, and parsed again when the tool is called. */
async function toInputSchema(sdk: typeof Sdk, tool: OfferedTool): Promise<Sdk.Schema<Json>> {
  const { server, parameters, definition = {} } = tool
  const schema = await toJsonSchema(sdk, tool)
  const own = definition.inputSchema ?? definition.parameters
  const hasValidator =
    own && isLibrarySchema(own) && (isStandardSchema(own) || sdk.asSchema(own as Sdk.Schema).validate)
  // An MCP server checks its own arguments, by whichever draft its schemas follow.
  const validate = createValidator(server ? { type: 'object' } : hasValidator && !parameters ? true : schema)
  return sdk.jsonSchema<Json>(JSON.parse(JSON.stringify(schema)) as Sdk.JSONSchema7, {
    async validate(given) {
      const value = given as Json
      const reason = validate(value)
      const parsed = reason === undefined ? await parseArguments(definition, structuredClone(value)) : E.left(reason)
      return E.isRight(parsed) ? { success: true, value } : { success: false, error: new Error(parsed.left) }
    },
  })
}

async function toSdkTool(sdk: typeof Sdk, tool: OfferedTool, run: RunTool | undefined): Promise<Sdk.Tool> {
  const { definition = {} } = tool
  const isOurs = tool.server !== undefined || definition.run !== undefined || definition.execute !== undefined
  if (run && !isOurs && definition.type !== 'provider')
    throw finalError('CONFIG_INVALID', `The tool ${quote(tool.name)} has no "execute", so an agent cannot run it.`)
  if (run && definition.needsApproval)
    throw finalError(
      'CONFIG_INVALID',
      `The tool ${quote(tool.name)} needs approval, but an agent node cannot pause for a person. Use durableAgent.`,
    )
  return {
    ...(tool.server && { toModelOutput: ({ output }: { output: Json }) => toToolOutput(output) }),
    ...(definition.inputSchema &&
      pickKeys(definition as JsonObject, (key) => [...PASSED_ON, ...CALLBACKS].includes(key))),
    description: tool.description ?? definition.description,
    strict: tool.strict ?? definition.strict,
    inputSchema: await toInputSchema(sdk, tool),
    ...(run && isOurs && { execute: (input: Json, options: Sdk.ToolExecutionOptions) => run(tool, input, options) }),
  }
}

/** Without `run`, the SDK gives the calls back. */
export async function toSdkTools(sdk: typeof Sdk, offered: OfferedTools, run?: RunTool): Promise<Sdk.ToolSet> {
  const entries = [...offered].map(async ([name, tool]) => [name, await toSdkTool(sdk, tool, run)] as const)
  return Object.fromEntries(await Promise.all(entries))
}
