import * as C from '../../value/codec.js'
import { compileSchema, JsonSchema } from '../compile/answer-schema.js'
import { asking } from '../compile/request-node.js'
import { defineNode, readAll } from '../define.js'

export const human = defineNode({
  settings: C.shape({}, { prompt: C.text, schema: JsonSchema }),
  effect: 'asks',
  output: () => 'human_response',
  compile: ({ prompt = '', schema }, context) =>
    asking({
      kind: 'human',
      payload: readAll({ prompt: context.text(prompt, ['prompt']) }),
      accepts: { schema },
      refuse: compileSchema(schema, context),
    }),
})
