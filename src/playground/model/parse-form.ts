// From what is typed in the run's boxes to an input or an answer, and back.
import * as E from 'fp-ts/lib/Either.js'
import { listSamples } from '../../symbolic/samples.js'
import { shapeOf } from '../../symbolic/shape.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import { copyState } from '../../machine/operations.js'
import { Unreadable } from '../../source/unreadable.js'
import { isList, isObject, type Json, type JsonObject } from '../../value/json.js'
import { describeParseError } from './analysis.js'
import { parse } from './draft.js'

/** A native workflow takes an integer beyond 2^53 as its text. The other dialects round it, as their products do. */
function readJson(text: string, box: string, dialect: string | undefined): E.Either<string, Json> {
  try {
    const { value, exactValue } = parse('box.json', text)
    return E.right((dialect === 'native' ? exactValue : value) as Json)
  } catch (thrown) {
    const lines = text.slice(0, thrown instanceof Unreadable ? (thrown.offset ?? 0) : 0).split('\n')
    const column = (lines.at(-1)?.length ?? 0) + 1
    return E.left(`${box}, line ${lines.length}, column ${column}: ${describeParseError(thrown)}`)
  }
}

/** The message is the field `input`. An empty one sets nothing. */
export function parseInput(message: string, json: string, dialect: string | undefined): E.Either<string, JsonObject> {
  const value = readJson(json.trim() === '' ? '{}' : json, 'Initial state JSON', dialect)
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
  if (schema) return listSamples(shapeOf(schema), 'text')[0]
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

export function parseAnswer({ as, text, meta, message, code }: AnswerForm, dialect: string): E.Either<string, Answer> {
  if (as === 'fail') return E.right({ fail: message, ...(code.trim() !== '' && { code: code.trim() }) })
  const ok = as === 'text' ? E.right(text) : readJson(text, 'The answer', dialect)
  if (E.isLeft(ok)) return ok
  if (meta.trim() === '') return E.right({ ok: ok.right })
  return E.map((value: Json) => ({ ok: ok.right, meta: value }))(readJson(meta, 'Meta', dialect))
}
