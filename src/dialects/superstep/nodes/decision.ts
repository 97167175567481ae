// A Decision asks a service several typed questions about one text.
import * as E from 'fp-ts/lib/Either.js'
import type { Term } from '../../../analysis/facts.js'
import { answerAt } from '../../../nodes/compile/terms.js'
import { always, type Evaluate, readAll } from '../../../nodes/define.js'
import type { Write } from '../../../state/commit.js'
import * as C from '../../../value/codec.js'
import type { DocumentPath } from '../../../value/finding.js'
import { getOwn, isObject, type Json, type JsonObject, quote } from '../../../value/json.js'
import { repeated } from '../layout.js'
import { type Members, Words } from '../lenient-decode.js'
import type { Context } from './context.js'
import { type Effect, recordField } from './effects.js'

const Type = C.oneOf('type of question', ['choice', 'score', 'noul'])
const Id = C.leaf<string>(
  'up to 64 ASCII letters, digits and "_", not starting with a digit',
  { type: 'string' },
  (value) => C.text.is(value) && /^[A-Za-z_]\w{0,63}$/.test(value),
)

interface Question {
  readonly id: string
  readonly type: C.TypeOf<typeof Type>
  readonly payload: Evaluate<JsonObject>
  /** The answers that the service gives. None is checked against it. */
  readonly schema: JsonObject
  readonly term: Term
  readonly store: (answer: Json) => readonly Write[]
}

function readList<A>(
  context: Context,
  members: Members,
  at: DocumentPath,
  key: string,
  item: C.Codec<A>,
  [least, most]: readonly [number, number],
): readonly A[] {
  const items = members.required(key, C.list(item))
  if (items && (items.length < least || items.length > most))
    context.refuse(`There must be ${least} to ${most} ${key}; found ${items.length}.`, [...at, key])
  return items ?? []
}

/** The range of a question's answer: its part of the payload, and as a schema. */
function readRange(
  context: Context,
  members: Members,
  at: DocumentPath,
  type: Question['type'],
): [JsonObject, JsonObject] {
  if (type === 'noul') return [{}, { type: 'number', minimum: 0, maximum: 1 }]
  if (type === 'score') {
    const levels = readList(context, members, at, 'levels', Words, [2, 10])
    return [{ levels }, { type: 'number', minimum: 0, maximum: levels.length - 1 }]
  }
  const options = readList(context, members, at, 'options', C.object, [2, 255]).flatMap((option, index) => {
    const label = context.membersAt(option, [...at, 'options', index]).required('label', Words)
    return label === undefined ? [] : [{ label, description: option['description'] ?? '' }]
  })
  for (const { label } of repeated(options, ({ label }) => label))
    context.refuse(`Two options have the label ${quote(label)}. Keep one.`, [...at, 'options'])
  return [{ options }, { type: 'string', enum: options.map(({ label }) => label) }]
}

function readQuestion(context: Context, written: JsonObject, at: DocumentPath): Question[] {
  const members = context.membersAt(written, at)
  const [id = '', type] = [members.required('id', Id), members.required('type', Type)]
  const instructions = context.text(members.required('instructions', Words) ?? '', [...at, 'instructions'])
  if (!type) return []
  const [range, schema] = readRange(context, members, at, type)
  const name = members.optional('field', C.name)
  const field = name === undefined ? undefined : context.fields.get(name)
  const needed = type === 'choice' ? 'string' : 'number'
  if (field && (field.type !== needed || field.reducer !== 'replace'))
    context.refuse(`The field of a ${quote(type)} question must be a ${needed} with no reducer.`, [...at, 'field'])
  const term = { ...answerAt(context.place(at)), path: [{ key: 'answer' }, { key: id }] }
  const fixed = Object.fromEntries(Object.entries({ id, type, ...range }).map(([key, value]) => [key, always(value)]))
  const store = context.writer(name, [...at, 'field'], term)
  return [{ id, type, schema, term, store, payload: readAll({ ...fixed, instructions }) }]
}

const recordTerm = ({ type, term }: Question): Term => ({
  kind: 'object',
  members: [
    ['type', { kind: 'constant', value: type }],
    [type, term],
  ],
})

export function decision(context: Context): Effect {
  const text = context.value(context.required('text', Words) ?? '', ['text'])
  const written = readList(context, context, [], 'questions', C.object, [1, 20])
  const questions = written.flatMap((question, index) => readQuestion(context, question, ['questions', index]))
  for (const { id } of repeated(questions, ({ id }) => id))
    if (id !== '') context.refuse(`Two questions have the id ${quote(id)}. Give each its own.`, ['questions'])
  const storeAll = context.writer(recordField(context), ['output_field'], {
    kind: 'object',
    members: questions.map((question) => [question.id, recordTerm(question)]),
  })
  if (questions.length > 0 && context.facts().writes.length === 0)
    context.refuse('The answers go nowhere. Give an "output_field", or a question a "field".', ['output_field'])

  const byId = (valueOf: (question: Question) => Json): JsonObject =>
    Object.fromEntries(questions.map((question) => [question.id, valueOf(question)]))
  const answerTo = (id: string, answers: Json): Json | undefined =>
    isObject(answers) ? getOwn(answers, id) : undefined
  return {
    kind: 'decision',
    payload: readAll({
      prompt: text,
      model: always(context.optional('model', C.text)),
      questions: (snapshot) => E.traverseArray(({ payload }: Question) => payload(snapshot))(questions),
    }),
    schema: { type: 'object', properties: byId(({ schema }) => schema), required: questions.map(({ id }) => id) },
    take(ok) {
      const open = questions.find(({ id }) => answerTo(id, ok) === undefined)
      if (!open) return E.right({ answer: ok })
      const advice = 'Answer with an object from each question id to its label or number.'
      const message = `The question ${quote(open.id)} was not answered. ${advice}`
      // Superstep repeats only a request that failed.
      return E.left({ code: 'OUTPUT_INVALID', message, retry: false })
    },
    store: (answers) => [
      ...questions.flatMap(({ id, store }) => store(answerTo(id, answers) ?? null)),
      ...storeAll(byId(({ id, type }) => ({ type, [type]: answerTo(id, answers) ?? null }))),
    ],
  }
}
