// A person. On the main path the node asks for itself; in a branch its fork asks for it.
import * as E from 'fp-ts/lib/Either.js'
import {
  type Answer,
  done,
  type Failure,
  type Request,
  type Result,
  type Snapshot,
} from '../../../machine/model/executor.js'
import { failureOf } from '../../../nodes/compile/request-node.js'
import { answerAt } from '../../../nodes/compile/terms.js'
import type * as C from '../../../value/codec.js'
import { type JsonObject, getOwn, quote } from '../../../value/json.js'
import { Scalar } from '../document.js'
import { anyText, plainText } from '../print.js'
import { notesOf, type Question } from '../schedule.js'
import { type Context, defineKind, outputOf, TEXT, write } from './define.js'
import { compileTemplate } from './compile-settings.js'

export const replyKeyOf = (context: Context): string => outputOf(context, 'human_response', TEXT).key

export function askPerson(
  { prefix }: Snapshot,
  { node, prompt }: C.TypeOf<typeof Question>,
  memory?: JsonObject,
): Result {
  if (prefix === '') return E.right({ kind: 'ask', request: { kind: 'human', payload: { prompt }, node }, memory })
  const message = `${quote(node)} asks a person, which Studio does not allow in a child workflow. Ask in the parent.`
  return E.left({ code: 'NODE_INVALID', message, node: prefix + node })
}

export const replyIn = (answer: Answer, { node }: Request): E.Either<Failure, string> =>
  'fail' in answer ? E.left({ ...failureOf(answer), node }) : E.right(anyText(answer.ok))

export const human = defineKind({ prompt: Scalar, output_key: Scalar }, (settings, context) => {
  const { id, at } = context.node
  const prompt = compileTemplate(context, plainText(settings.prompt ?? 'Please provide your input.'), ['prompt'])
  const key = replyKeyOf(context)
  const store = (reply: string, notes: JsonObject): Result => done({ writes: [write(key, reply)], notes })
  return {
    prelude: (snapshot) =>
      done({
        writes: (getOwn(snapshot.state, key) ?? '') === '' ? [] : [write(key, null)],
        notes: { question: { node: id, prompt: prompt.read(snapshot) } },
      }),
    executor: {
      asks: ['human'],
      run(snapshot) {
        const { reply, question = { node: id, prompt: prompt.read(snapshot) } } = notesOf(snapshot.notes)
        return reply === undefined ? askPerson(snapshot, question) : store(reply, { reply: null })
      },
      receive: (_, answer, request) =>
        E.flatMap(replyIn(answer, request), (reply) => store(reply, { question: null, ran: 0 })),
    },
    answer: TEXT,
    writes: [outputOf(context, 'human_response', answerAt(at))],
  }
})
