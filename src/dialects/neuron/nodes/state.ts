// Nodes that write the state, wait, or end the run.
import { done, type Executor } from '../../../machine/model/executor.js'
import type { Term } from '../../../analysis/facts.js'
import { asking } from '../../../nodes/compile/request-node.js'
import { always } from '../../../nodes/define.js'
import * as C from '../../../value/codec.js'
import { type Json, quote } from '../../../value/json.js'
import { placeOf, Scalar } from '../document.js'
import { plainText } from '../print.js'
import { asInteger, isContainer, trim } from '../values.js'
import { type Context, defineKind, type Kind, outputOf, storing, TEXT, wrote } from './define.js'
import { compileKey, compileTemplate, compileValue, type Setting, unlessBlank } from './compile-settings.js'

const NOTHING_TO_DO: Executor = { run: () => done() }

export const start: Kind = () => ({ executor: NOTHING_TO_DO })

export const stop = defineKind({ reply: C.json }, ({ reply }, context) => {
  if (typeof reply !== 'string' || trim(reply) === '') return { executor: NOTHING_TO_DO }
  const { read, term } = compileTemplate(context, reply, ['reply'])
  return {
    executor: { run: (snapshot) => wrote('reply', read(snapshot)) },
    writes: [{ key: 'reply', term, at: placeOf(context.node, 'reply') }],
  }
})

function compileAppend(context: Context, key: string, from: string): Setting<Json> {
  const present = compileKey(context, key, ['key'], true)
  const added = compileKey(context, from, ['append_from_key'])
  return {
    term: TEXT,
    read(snapshot) {
      const more = added.read(snapshot)
      const parts = [plainText(present.read(snapshot), `To be appended to, ${quote(key)}`)]
      if (!isContainer(more)) parts.push(plainText(more))
      return parts
        .map(trim)
        .filter((part) => part !== '')
        .join('\n')
    },
  }
}

export const setState = defineKind(
  { key: Scalar, from_key: Scalar, append_from_key: Scalar, value: C.json },
  ({ from_key, append_from_key, value = null }, context) => {
    const output = outputOf(context, 'value', TEXT, 'key')
    const [copied, appended] = [from_key, append_from_key].map(unlessBlank)
    const { read, term } =
      copied !== undefined
        ? compileKey(context, copied, ['from_key'])
        : appended !== undefined
          ? compileAppend(context, output.key, appended)
          : compileValue(context, value, ['value'])
    return { executor: { run: (snapshot) => wrote(output.key, read(snapshot)) }, writes: [{ ...output, term }] }
  },
)

const LONGEST_SLEEP = 5
const LAST_DELAY = 'last_delay_seconds'

export const delay = defineKind({ seconds: C.json }, ({ seconds: written = 1 }, context) => {
  const seconds = asInteger(written)
  const finish = (): ReturnType<typeof wrote> => wrote(LAST_DELAY, seconds)
  if (seconds > LONGEST_SLEEP)
    context.warn('NODE_INVALID', `Studio does not wait at all for a delay above ${LONGEST_SLEEP} seconds.`, ['seconds'])
  const sleeps = seconds >= 1 && seconds <= LONGEST_SLEEP
  const term: Term = { kind: 'constant', value: seconds }
  return {
    executor: sleeps ? storing(asking({ kind: 'timer', payload: always({ seconds }) }), finish) : { run: finish },
    writes: [{ key: LAST_DELAY, term, at: context.node.at }],
  }
})
