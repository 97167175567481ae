// Running another workflow. It gets only the rows of `state_map` and a message, and gives back only text.
import * as E from 'fp-ts/lib/Either.js'
import type { Term } from '../../../analysis/facts.js'
import { spawn } from '../../../machine/model/executor.js'
import type { ChildSpec } from '../../../machine/model/graph.js'
import { answerAt } from '../../../nodes/compile/terms.js'
import { readAll } from '../../../nodes/define.js'
import { isReserved } from '../../../state/field.js'
import * as C from '../../../value/codec.js'
import { fail } from '../../../value/fault.js'
import { getOwn, isList, type Json, pickKeys, quote } from '../../../value/json.js'
import { Scalar } from '../document.js'
import { anyText } from '../print.js'
import { getMember, trim } from '../values.js'
import { type CompiledSetting, compileMessage, compileValue, unlessBlank } from './compile-settings.js'
import { defineKind, describeOutput, TEXT, wrote } from './define.js'

export const runWorkflow = defineKind(
  { message: Scalar, state_map: C.json, output_mode: C.json, output_key: Scalar },
  ({ message, state_map, output_mode }, context) => {
    const { at, link } = context.node
    const id = anyText(link?.id)
    const callee = context.callee(id)
    const output = describeOutput(context, 'child_output', answerAt(at))
    const given = (isList(state_map) ? state_map : []).flatMap((row, index): [string, CompiledSetting<Json>][] => {
      const [key, value = null] = [getMember(row, 'key'), getMember(row, 'value')]
      return typeof key === 'string' ? [[trim(key), compileValue(context, value, ['state_map', index, 'value'])]] : []
    })
    given.push(['input', compileMessage(context, unlessBlank(message), 'message')])

    const readState = readAll(Object.fromEntries(given.map(([key, { read }]) => [key, read])))
    const children: ChildSpec = {
      graph: callee.graph,
      enter: (snapshot) =>
        E.flatMap(readState(snapshot), (state) => {
          const why = callee.whyInvalid()
          return why === undefined
            ? E.right({ state })
            : fail('WORKFLOW_INVALID', `The workflow ${quote(id)} is invalid. ${why}`)
        }),
      leave({ state }) {
        const reply = output_mode === 'state' ? undefined : getOwn(state, 'reply')
        return E.right(anyText(reply === undefined ? pickKeys(state, (key) => !isReserved(key)) : reply))
      },
      gather: (_, [text = '']) => wrote(output.key, text),
    }
    const input: Term = { kind: 'object', members: [...new Map(given.map(([key, { term }]) => [key, term]))] }
    const reply: Term = { kind: 'state', path: [{ key: 'reply' }], filters: [], at }
    return {
      executor: { children, run: () => spawn([null]) },
      answer: TEXT,
      writes: [output],
      child: { input, ...(output_mode !== 'state' && { result: { kind: 'text', parts: [reply] } }) },
    }
  },
)
