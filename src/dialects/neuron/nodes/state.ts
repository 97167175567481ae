// Nodes that write the state, wait, or end the run.
import * as E from 'fp-ts/lib/Either.js'
import type { Term } from '../../../analysis/facts.js'
import { done } from '../../../machine/model/executor.js'
import type { Executor } from '../../../machine/model/graph.js'
import { asking } from '../../../nodes/compile/request-node.js'
import { always, andThen } from '../../../nodes/define.js'
import * as C from '../../../value/codec.js'
import { type Json, quote } from '../../../value/json.js'
import { Scalar, settingPath } from '../document.js'
import { castToText, plainText } from '../print.js'
import { asInteger, isContainer, trim } from '../values.js'
import { type CompiledSetting, compileKey, compileTemplate, compileValue, unlessBlank } from './compile-settings.js'
import { type Context, defineKind, describeOutput, type Kind, storing, TEXT, wrote } from './define.js'

const NOTHING_TO_DO: Executor = { run: () => done() }

export const start: Kind = () => ({ executor: NOTHING_TO_DO })

export const stop = defineKind({ reply: C.json }, ({ reply }, context) => {
  if (typeof reply !== 'string' || trim(reply) === '') return { executor: NOTHING_TO_DO }
  const { read, term } = compileTemplate(context, reply, ['reply'])
  return {
    executor: { run: andThen(read, (text) => wrote('reply', text)) },
    writes: [{ key: 'reply', term, at: settingPath(context.node, 'reply') }],
  }
})

function compileAppend(context: Context, key: string, from: string): CompiledSetting<Json> {
  const present = compileKey(context, key, ['key'], true)
  const added = compileKey(context, from, ['append_from_key'])
  const presentText = andThen(present.read, (value) => castToText(value, `To be appended to, ${quote(key)}`))
  const append = (text: string, more: Json): string =>
    [text, isContainer(more) ? '' : plainText(more)]
      .map(trim)
      .filter((part) => part !== '')
      .join('\n')
  return {
    term: TEXT,
    read: andThen(presentText, (text, snapshot) => E.map((more: Json) => append(text, more))(added.read(snapshot))),
  }
}

export const setState = defineKind(
  { key: Scalar, from_key: Scalar, append_from_key: Scalar, value: C.json },
  ({ from_key, append_from_key, value = null }, context) => {
    const output = describeOutput(context, 'value', TEXT, 'key')
    const [copied, appended] = [from_key, append_from_key].map(unlessBlank)
    const { read, term } =
      copied !== undefined
        ? compileKey(context, copied, ['from_key'])
        : appended !== undefined
          ? compileAppend(context, output.key, appended)
          : compileValue(context, value, ['value'])
    return { executor: { run: andThen(read, (value) => wrote(output.key, value)) }, writes: [{ ...output, term }] }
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
