// Nodes that call the host's code.
import * as E from 'fp-ts/lib/Either.js'
import { ask } from '../../../machine/model/executor.js'
import { asking } from '../../../nodes/compile/request-node.js'
import { answerAt, UNKNOWN } from '../../../nodes/compile/terms.js'
import { always, andThen, type Evaluate, readAll } from '../../../nodes/define.js'
import { isReserved } from '../../../state/field.js'
import * as C from '../../../value/codec.js'
import { isList, type Json, type JsonObject, type MaybeJson, pickKeys, quote } from '../../../value/json.js'
import { Scalar } from '../document.js'
import { plainText, toolText } from '../print.js'
import { isContainer, listEntries } from '../values.js'
import { warnOfInertPlaceholders } from '../warnings/placeholders.js'
import { compileKey, unlessBlank } from './compile-settings.js'
import { type Context, defineKind, describeOutput, type Lowered, storing, wrote } from './define.js'

/** Each top-level text that starts with `$` names a key of the state. Nothing is rendered. */
function compileParameters(context: Context, parameters: MaybeJson): Evaluate<Json> {
  if (!isContainer(parameters)) return always({})
  warnOfInertPlaceholders(context, parameters, ['parameters'], 'A parameter reads the state as "$key".')
  const members = listEntries(parameters).map(([name, value], index) => {
    const at = ['parameters', isList(parameters) ? index : name]
    const named = typeof value === 'string' && value.startsWith('$')
    return { name, read: named ? compileKey(context, value.replace(/^\$+/, ''), at).read : always(value) }
  })
  const readMembers = readAll(Object.fromEntries(members.map(({ name, read }) => [name, read])))
  return isList(parameters) && members.length > 0
    ? andThen(readMembers, (all) => E.right(Object.values(all)))
    : readMembers
}

/** A call that never fails the run: a failure is stored as `{error}`. Without `wrapped` the answer is stored as it is. */
function calling(context: Context, callee: JsonObject, wrapped: boolean): Lowered {
  const { type, settings, at } = context.node
  const parameters = compileParameters(context, settings['parameters'])
  if (settings['input'] !== undefined && settings['input'] !== '')
    context.warn('NODE_INVALID', 'Studio does not read "input" here. Use "parameters", with "$key".', ['input'])
  const output = describeOutput(
    context,
    `${type}_result`,
    wrapped
      ? {
          kind: 'object',
          members: [
            ...Object.keys(callee).map((key) => [key, UNKNOWN] as const),
            ['result', answerAt(at)],
            ['error', UNKNOWN],
          ],
        }
      : answerAt(at),
  )
  return {
    executor: {
      asks: [type],
      run: andThen(parameters, (given) => ask(type, { ...callee, arguments: given })),
      receive(_, answer) {
        if ('fail' in answer) return wrote(output.key, { error: answer.fail })
        return wrote(output.key, wrapped ? { ...callee, result: toolText(answer.ok) } : answer.ok)
      },
    },
    answer: UNKNOWN,
    writes: [output],
  }
}

/** `error` is in Studio's words, since it goes into the state. */
function unconfigured(context: Context, lacking: string, error: string): Lowered {
  const { id, type } = context.node
  context.warn('NODE_INVALID', `${quote(id)} has no ${lacking}, so it calls nothing and stores an error.`, [])
  const output = describeOutput(context, `${type}_result`, { kind: 'constant', value: { error } })
  return { executor: { run: () => wrote(output.key, { error }) }, writes: [output] }
}

const CALL = { parameters: C.json, output_key: Scalar }

export const tool = defineKind({ ...CALL, tool_ref: Scalar, tool_class: Scalar }, (settings, context) => {
  const ref = unlessBlank(settings.tool_ref)
  const name = ref ?? unlessBlank(settings.tool_class)
  return name === undefined
    ? unconfigured(context, '"tool_ref" or "tool_class"', 'Tool not configured. Set tool_ref or tool_class.')
    : calling(context, { name }, ref !== undefined)
})

export const mcp = defineKind({ ...CALL, mcp_server: Scalar, tool_name: Scalar }, (settings, context) => {
  const [server, name] = [settings.mcp_server, settings.tool_name].map(unlessBlank)
  if (server === undefined) return unconfigured(context, '"mcp_server"', 'MCP server is not configured.')
  if (name === undefined) return unconfigured(context, '"tool_name"', 'MCP tool name is not configured.')
  return calling(context, { server, name }, true)
})

export const invoke = defineKind({ hook_class: Scalar, output_key: Scalar }, ({ hook_class }, context) => {
  const output = describeOutput(context, 'invoke_result', answerAt(context.node.at))
  const name = plainText(hook_class)
  const hook = asking({
    kind: 'tool',
    payload: ({ state }) => E.right({ name, arguments: pickKeys(state, (key) => !isReserved(key)) }),
  })
  return { executor: storing(hook, (ok) => wrote(output.key, ok)), answer: UNKNOWN, writes: [output] }
})
