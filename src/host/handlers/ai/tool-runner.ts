// Runs the tools of an `agent` node, within its one request.
import { canonical, type Json, type JsonObject } from '../../../value/json.js'
import type { Request } from '../../../machine/model/executor.js'
import type { AgentPayload } from '../../../nodes/payloads.js'
import type { CallContext } from '../../handler.js'
import { withMasking } from '../../secrets.js'
import { isConfigurationError } from '../failure.js'
import { digest } from '../idempotency-keys.js'
import { callTool } from '../tool/call.js'
import type { RunTool } from './sdk-tools.js'
import type { AiSettings } from './settings.js'

export interface ToolRunner {
  readonly run: RunTool
  /** The calls so far, for the answer's `meta`. */
  readonly calls: readonly JsonObject[]
  /** Errors that no model can mend. The agent must stop before its model is told of them. */
  readonly configurationErrors: readonly Error[]
}

export function createToolRunner(
  { mcp }: AiSettings,
  { node, payload: { options, timeout } }: Request<string, AgentPayload>,
  outer: CallContext,
): ToolRunner {
  const calls: JsonObject[] = []
  const configurationErrors: Error[] = []
  const repeats = new Map<string, number>()

  const run: RunTool = async ({ server, name, definition = {} }, input, execution) => {
    const record = { ...(server && { server }), name, arguments: input, failed: true }
    calls.push(record)
    // After a crash the model may make other calls, so the key follows what is called, not when.
    const call = canonical([server ?? null, name, input])
    const count = (repeats.get(call) ?? 0) + 1
    repeats.set(call, count)
    const id = `${outer.idempotencyKey}/${digest(call)}.${count}`
    const context = { ...outer, idempotencyKey: id, signal: execution.abortSignal ?? outer.signal, setMeta() {} }
    const handler =
      server && mcp
        ? mcp.handler
        : withMasking([], (_, own) => callTool(name, definition, input, { ...own, id, options }, execution))
    const payload = { server: server ?? '', name, arguments: input, options, timeout }
    try {
      const result = (await handler({ id, node, kind: server ? 'mcp' : 'tool', payload }, context)) as Json
      record.failed = false
      return result
    } catch (thrown) {
      if (isConfigurationError(thrown)) configurationErrors.push(thrown)
      throw thrown
    }
  }
  return { run, calls, configurationErrors }
}
