// An agent in one call: its workflow, and the handlers that the workflow needs.
import type { Built } from '../../builder/builder.js'
import type { ToolPayload } from '../../nodes/payloads.js'
import * as C from '../../value/codec.js'
import { isList, isObject, quote } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import type { Handler, Handlers } from '../handler.js'
import { DEFAULT_MAX_ROUNDS } from '../handlers/ai/generate.js'
import { aiHandlers, findAiSecrets } from '../handlers/ai/handlers.js'
import { toConversation } from '../handlers/ai/messages.js'
import { AI_SETTINGS, type AiSettings } from '../handlers/ai/settings.js'
import { finalError } from '../handlers/failure.js'
import { checkSettings } from '../handlers/settings.js'
import { callTool } from '../handlers/tool/call.js'
import { toDefinition, findTool } from '../handlers/tool/definition.js'
import { importPeer } from '../optional-import.js'
import { withMasking } from '../secrets.js'
import { type AgentState, buildAgentWorkflow } from './workflow.js'

export interface DurableAgentSettings extends Omit<AiSettings, 'mcp'> {
  readonly system?: string
  /** The tools that need a person's approval, beside those that have `needsApproval`. */
  readonly approve?: readonly string[]
}

/** Give it to `startRun`, `streamRun` or `chatRoute`, or to the builder as a child. */
export interface DurableAgent extends Built<AgentState> {
  readonly handlers: Handlers
}

const Settings = C.shape({}, { ...AI_SETTINGS, system: C.text, approve: C.list(C.name) })

/** As `toolHandler`, but a tool of the AI SDK also gets the messages and the context that the SDK would give it. */
function createAgentToolHandler(settings: AiSettings): Handler<ToolPayload> {
  const { tools = {}, experimental_context } = settings
  return withMasking(findAiSecrets(settings), async ({ payload: { name, arguments: given, options } }, context) => {
    const tool = findTool(name, tools)
    const history = isObject(options) && isList(options['messages']) ? options['messages'] : []
    const sdk = await importPeer(() => import('ai'), 'ai')
    const conversation =
      history.length > 0 ? await toConversation(sdk, { prompt: '', messages: history }, {}) : undefined
    const more = { messages: conversation?.messages ?? [], experimental_context }
    return callTool(name, tool, given, { ...context, id: context.idempotencyKey, options }, more)
  })
}

/** A model that calls tools until it can answer. Its input is `{ messages }`, and its answer the state's `reply`. */
export function durableAgent(settings: DurableAgentSettings): DurableAgent {
  checkSettings(Settings, settings, 'durableAgent')
  const { system, approve = [], ...ai } = settings
  const models = aiHandlers(ai)
  const tools = new Map(Object.entries(ai.tools ?? {}).map(([name, tool]) => [name, toDefinition(tool)]))
  const refuse = (message: string): Error => finalError('CONFIG_INVALID', `durableAgent: ${message}`)
  if ('mcp' in ai) throw refuse('It does not take "mcp". Give it the tools of the AI SDK\'s MCP client.')
  for (const name of approve)
    if (!tools.has(name))
      throw refuse(`"approve" names ${quote(name)}, which is no tool.${suggest(name, tools.keys())}`)
  for (const [name, { run, execute, type }] of tools)
    if (!run && !execute && type !== 'provider') throw refuse(`The tool ${quote(name)} has no "execute".`)
  const guardedTools = [...tools].flatMap(([name, tool]) =>
    tool.needsApproval === true || approve.includes(name) ? name : [],
  )
  const shape = {
    system,
    tools: [...tools.keys()],
    guarded: guardedTools,
    maxRounds: ai.maxRounds ?? DEFAULT_MAX_ROUNDS,
  }
  return { ...buildAgentWorkflow(shape), handlers: { ...models, tool: createAgentToolHandler(ai) } }
}
