import * as C from '../../value/codec.js'
import { JsonSchema } from '../compile/answer-schema.js'
import { asking } from '../compile/request-node.js'
import { takeFitting } from '../compile/result-schema.js'
import { defineNode, type NodeContext, readAll } from '../define.js'

const Tool = C.shape({ name: C.name }, { arguments: C.json, schema: JsonSchema })

const compileCall = (
  { name, arguments: given = {} }: C.TypeOf<typeof Tool>,
  context: NodeContext,
): Parameters<typeof readAll>[0] => ({
  name: context.text(name, ['name']),
  arguments: context.value(given, ['arguments']),
})

export const tool = defineNode({
  settings: Tool,
  effect: 'asks',
  output: () => 'tool_result',
  compile: (settings, context) =>
    asking({
      kind: 'tool',
      payload: readAll(compileCall(settings, context)),
      take: takeFitting(settings.schema, context),
    }),
})

export const mcp = defineNode({
  settings: C.shape({ server: C.name, ...Tool.required }, Tool.optional),
  effect: 'asks',
  output: () => 'mcp_result',
  compile: (settings, context) =>
    asking({
      kind: 'mcp',
      payload: readAll({ server: context.text(settings.server, ['server']), ...compileCall(settings, context) }),
      take: takeFitting(settings.schema, context),
    }),
})
