// The nodes that make one request and store its answer. Each has the payload of the native kind.
import * as E from 'fp-ts/lib/Either.js'
import type { Facts } from '../../../analysis/facts.js'
import type { Asking } from '../../../nodes/compile/request-node.js'
import { always, readAll } from '../../../nodes/define.js'
import { answerAt } from '../../../nodes/compile/terms.js'
import type { Write } from '../../../state/commit.js'
import * as C from '../../../value/codec.js'
import { type Json, type JsonObject, quote } from '../../../value/json.js'
import { suggest } from '../../../value/suggest.js'
import { trim } from '../../../value/text.js'
import type { Context } from './context.js'
import { print } from '../values.js'

/** A request, and what becomes of its answer. */
export interface Effect extends Asking, Pick<Facts, 'answer' | 'schema'> {
  readonly store: (answer: Json) => readonly Write[]
  /** Passed on in the payload. */
  readonly options?: JsonObject
}

const OUTPUT = ['output_field']

const output = (context: Context): Effect['store'] =>
  context.writer(context.required('output_field', C.name), OUTPUT, answerAt(context.place(OUTPUT)))

/** The field that a Decision or an email may write its record to. */
export function recordField(context: Context): string | undefined {
  const name = context.optional('output_field', C.name)
  if (name !== undefined && (context.fields.get(name)?.type ?? 'object') !== 'object')
    context.refuse(`The output_field ${quote(name)} must be of the type object.`, OUTPUT)
  return name
}

/** A setting that is a template, and may be left out. */
const template = (context: Context, key: string): ReturnType<Context['text']> =>
  context.text(context.optional(key, C.text) ?? '', [key])

/** The part of an effect whose answer is text. */
function textOutput(context: Context): Pick<Effect, 'store' | 'answer'> {
  const name = context.vertex.data['output_field']
  const reducer = C.text.is(name) ? context.fields.get(name)?.reducer : undefined
  if (reducer === 'add' || reducer === 'merge') {
    const message = `The reply is text, which is never parsed, so the reducer ${quote(reducer)} will ignore it.`
    context.warn('TYPE_MISMATCH', `${message} Write it to another field.`, OUTPUT)
  }
  return { store: output(context), answer: { kind: 'unknown', type: 'string' } }
}

export const llm = (context: Context): Effect => ({
  kind: 'llm',
  payload: readAll({ prompt: template(context, 'prompt'), model: always(context.optional('model', C.text)) }),
  take: (ok) => E.right({ answer: typeof ok === 'string' ? trim(ok) : ok }),
  ...textOutput(context),
})

export const human = (context: Context): Effect => ({
  kind: 'human',
  payload: readAll({ prompt: template(context, 'prompt') }),
  take: (ok) => E.right({ answer: ok === true ? 'approved' : ok === false ? 'rejected' : print(ok) }),
  ...textOutput(context),
})

const http = (context: Context): Effect => ({
  kind: 'http',
  payload: readAll({
    method: always(context.optional('method', C.text) ?? 'GET'),
    url: context.text(context.required('url', C.name) ?? '', ['url']),
    headers: always({ 'Content-Type': 'application/json' }),
    body: template(context, 'body'),
  }),
  options: { accept_status: 'any', response: 'json_or_text' },
  store: output(context),
})

function callFunction(context: Context): Effect {
  const name = context.required('function', C.name)
  if (name !== undefined && !context.functions.includes(name)) {
    const advice = `${suggest(name, context.functions)} Name your server's own in the \`functions\` option.`
    context.refuse(`No function ${quote(name)} is registered.${advice}`, ['function'])
  }
  return { kind: 'tool', payload: readAll({ name: always(name), arguments: context.seen }), store: output(context) }
}

export const tool = (context: Context): Effect =>
  context.vertex.data['mode'] === 'http' ? http(context) : callFunction(context)

export const mcp = (context: Context): Effect => ({
  kind: 'mcp',
  payload: readAll({
    server: always(context.required('server_id', C.name)),
    name: always(context.required('tool', C.name)),
    arguments: context.value(context.ifPresent('arguments', C.object) ?? {}, ['arguments']),
  }),
  store: output(context),
})

export const retriever = (context: Context): Effect => ({
  kind: 'retrieve',
  payload: readAll({
    source: always(context.required('knowledge_base_id', C.name)),
    query: template(context, 'query'),
    top_k: always(context.ifPresent('top_k', C.integer(1, 20)) ?? 4),
  }),
  store: output(context),
  answer: { kind: 'unknown', type: 'list' },
})
