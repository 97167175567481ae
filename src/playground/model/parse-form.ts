// From what is typed in the run's boxes to an input or an answer, and back.
import * as E from 'fp-ts/lib/Either.js'
import { samplesOf, shapeOf } from '../../explore/sample.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import { copyState } from '../../machine/operations.js'
import { isList, isObject, type Json, type JsonObject } from '../../value/json.js'
import { describeParseError } from './analysis.js'
import { parse } from './draft.js'

function readJson(text: string, box: string): E.Either<string, Json> {
  try {
    return E.right(parse('box.json', text).value as Json)
  } catch (thrown) {
    return E.left(`${box}: ${describeParseError(thrown)}`)
  }
}

/** The message is the field `input`. An empty one sets nothing. */
export function parseInput(message: string, json: string): E.Either<string, JsonObject> {
  const value = readJson(json.trim() === '' ? '{}' : json, 'Initial state JSON')
  if (E.isLeft(value)) return value
  const state = copyState(value.right, 'Initial state JSON')
  if (E.isLeft(state)) return E.left(state.left.message)
  return E.right(message === '' ? state.right : { ...state.right, input: message })
}

/** The boxes of an answer's form. */
export interface AnswerForm {
  readonly as: 'text' | 'json' | 'fail'
  readonly text: string
  readonly meta: string
  readonly message: string
  readonly code: string
}

/** The answers that can be given with one click. */
export function listChoices({ payload: { choices, schema } }: Request): readonly Json[] {
  if (isList(choices)) return choices
  if (!isObject(schema)) return []
  return isList(schema['enum']) ? schema['enum'] : schema['type'] === 'boolean' ? [true, false] : []
}

const takesText = ({ kind, payload }: Request): boolean =>
  ['human', 'llm', 'agent', 'decide'].includes(kind) && !payload['schema'] && !(kind === 'llm' && payload['tools'])

const formatJson = (value: Json): string => JSON.stringify(value, null, JSON.stringify(value).length > 120 ? 2 : 0)

/** A value of the right shape, to be filled in. */
function sampleAnswer({ kind, payload: { schema, tools } }: Request): Json | undefined {
  if (schema) return samplesOf(shapeOf(schema), 'text')[0]
  if (kind === 'retrieve') return [{ text: 'text', score: 1 }]
  return kind === 'llm' && tools ? { text: 'text', tool_calls: [] } : undefined
}

export function fillForm(request: Request, offered: Answer | undefined): AnswerForm {
  const skeleton = sampleAnswer(request)
  const text = skeleton === undefined ? '' : formatJson(skeleton)
  const blank: AnswerForm = {
    as: takesText(request) ? 'text' : 'json',
    text,
    meta: '',
    message: 'It failed.',
    code: '',
  }
  if (!offered) return blank
  if ('fail' in offered) return { ...blank, as: 'fail', message: offered.fail, code: offered.code ?? '' }
  const { ok, meta } = offered
  const filled = { ...blank, meta: meta === undefined ? '' : JSON.stringify(meta) }
  return typeof ok === 'string' ? { ...filled, as: 'text', text: ok } : { ...filled, as: 'json', text: formatJson(ok) }
}

export function parseAnswer({ as, text, meta, message, code }: AnswerForm): E.Either<string, Answer> {
  if (as === 'fail') return E.right({ fail: message, ...(code.trim() !== '' && { code: code.trim() }) })
  const ok = as === 'text' ? E.right(text) : readJson(text, 'The answer')
  if (E.isLeft(ok)) return ok
  if (meta.trim() === '') return E.right({ ok: ok.right })
  return E.map((value: Json) => ({ ok: ok.right, meta: value }))(readJson(meta, 'Meta'))
}
