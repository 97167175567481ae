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
import { toFailure } from '../../../nodes/compile/request-node.js'
import { answerAt } from '../../../nodes/compile/terms.js'
import { andThen } from '../../../nodes/define.js'
import { getOwn, type JsonObject, quote } from '../../../value/json.js'
import { Scalar } from '../document.js'
import { NodesRun, OpenQuestion, type Question, Reply } from '../notes.js'
import { anyText, plainText } from '../print.js'
import { compileTemplate } from './compile-settings.js'
import { type Context, defineKind, describeOutput, TEXT, write } from './define.js'

export const findReplyKey = (context: Context): string => describeOutput(context, 'human_response', TEXT).key

export function askPerson({ prefix }: Snapshot, { node, prompt }: Question, memory?: JsonObject): Result {
  if (prefix === '') return E.right({ kind: 'ask', request: { kind: 'human', payload: { prompt }, node }, memory })
  const message = `${quote(node)} asks a person, which Studio does not allow in a child workflow. Ask in the parent.`
  return E.left({ code: 'NODE_INVALID', message, node: prefix + node })
}

export const replyIn = (answer: Answer, { node }: Request): E.Either<Failure, string> =>
  'fail' in answer ? E.left({ ...toFailure(answer), node }) : E.right(anyText(answer.ok))

export const human = defineKind({ prompt: Scalar, output_key: Scalar }, (settings, context) => {
  const { id, at } = context.node
  const prompt = compileTemplate(context, plainText(settings.prompt ?? 'Please provide your input.'), ['prompt'])
  const key = findReplyKey(context)
  const store = (reply: string, notes: JsonObject): Result => done({ writes: [write(key, reply)], notes })
  return {
    prelude: andThen(prompt.read, (text, { state }) =>
      done({
        writes: (getOwn(state, key) ?? '') === '' ? [] : [write(key, null)],
        notes: OpenQuestion.write({ node: id, prompt: text }),
      }),
    ),
    executor: {
      asks: ['human'],
      run(snapshot) {
        const [reply, question] = [Reply.read(snapshot.notes), OpenQuestion.read(snapshot.notes)]
        if (reply !== undefined) return store(reply, Reply.write(null))
        if (question) return askPerson(snapshot, question)
        return E.flatMap(prompt.read(snapshot), (text) => askPerson(snapshot, { node: id, prompt: text }))
      },
      receive: (_, answer, request) =>
        E.flatMap(replyIn(answer, request), (reply) =>
          store(reply, { ...OpenQuestion.write(null), ...NodesRun.write(0) }),
        ),
    },
    answer: TEXT,
    writes: [describeOutput(context, 'human_response', answerAt(at))],
  }
})
