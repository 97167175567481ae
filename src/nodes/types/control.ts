// Nodes that write the state, meet, wait or end a branch.
import * as E from 'fp-ts/lib/Either.js'
import { done } from '../../machine/model/executor.js'
import * as C from '../../value/codec.js'
import { fail } from '../../value/fault.js'
import { type Assignment, compileAssignments, compileWrites } from '../compile/assignments.js'
import { orReference, readAmount, Seconds } from '../compile/numeric-setting.js'
import { asking } from '../compile/request-node.js'
import { andThen, defineNode, type NodeContext, readAll } from '../define.js'

const SetState = C.shape({}, { key: C.name, value: C.json, from_key: C.text, set: C.object, reset: C.flag })

function assignments({ key, value, from_key, set }: C.TypeOf<typeof SetState>, context: NodeContext): Assignment[] {
  const sources = [value, from_key, set].filter((source) => source !== undefined).length
  if (sources !== 1 || (key === undefined) === (set === undefined))
    context.report('NODE_INVALID', 'Give "key" with "value", or "key" with "from_key", or "set" alone.', [])
  if (key === undefined) return compileAssignments(set ?? {}, context)
  return [
    {
      key,
      at: ['key'],
      read: from_key === undefined ? context.value(value ?? null, ['value']) : context.path(from_key, ['from_key']),
    },
  ]
}

export const setState = defineNode({
  settings: SetState,
  compile: (settings, context) => ({
    run: andThen(compileWrites(assignments(settings, context), context, settings.reset), (writes) =>
      E.right({ kind: 'done', writes }),
    ),
  }),
})

export const join = defineNode({ settings: C.shape({}, {}), compile: () => ({ run: () => done() }) })

export const stop = defineNode({
  settings: C.shape({}, { reply: C.json, fail: C.text }),
  ends: true,
  compile({ reply, fail: message }, context) {
    const replies = reply === undefined ? [] : [{ key: 'reply', at: ['reply'], read: context.value(reply, ['reply']) }]
    if (message === undefined) return { run: andThen(compileWrites(replies, context), (writes) => done({ writes })) }
    context.expects({ fails: true })
    return { run: andThen(context.text(message, ['fail']), (text) => fail('STOPPED', text)) }
  },
})

export const delay = defineNode({
  settings: C.shape({ seconds: orReference(Seconds) }, {}),
  effect: 'asks',
  compile: ({ seconds }, context) =>
    asking({ kind: 'timer', payload: readAll({ seconds: readAmount(context, Seconds, seconds, ['seconds']) }) }),
})
