// The input and the scripted answers that a command is given.
import * as E from 'fp-ts/lib/Either.js'
import { decodeScript } from '../../explore/script.js'
import type { Answer } from '../../machine/model/executor.js'
import { parseSource } from '../../source/source.js'
import { Unreadable } from '../../source/unreadable.js'
import { describe, isObject, type JsonObject } from '../../value/json.js'
import type { Given } from '../command.js'
import { readSource } from './files.js'

export const INPUT_FLAGS = {
  message: { value: 'TEXT', help: 'sets the field "input"' },
  input: { value: 'JSON', help: 'the first state, or @FILE' },
} as const

export const ANSWERS_FLAG = {
  answers: { value: 'FILE', help: 'scripted answers: {"node": [{"ok": value}, {"fail": "message"}]}' },
} as const

/** A flag's JSON object, or that of its @FILE. For a native workflow, an integer beyond 2^53 is kept as text. */
export async function readFields(flag: string, text: string, isNative: boolean): Promise<JsonObject> {
  if (/^[^@{["].*\.(json|ya?ml)$/i.test(text))
    throw new Unreadable('USAGE', `${flag} takes JSON. For a file, write ${flag} @${text}.`)
  const source = await (text.startsWith('@') ? readSource(text.slice(1)) : parseSource(flag, text))
  const value = isNative ? source.exactValue : source.value
  if (isObject(value)) return value
  throw new Unreadable(
    'FILE_INVALID',
    `${source.name}: The input must be an object of fields; found ${describe(value)}.`,
  )
}

export async function readInput(
  { input = '{}', message }: Given<typeof INPUT_FLAGS>,
  isNative = true,
): Promise<JsonObject> {
  const fields = await readFields('--input', input, isNative)
  return message === undefined ? fields : { ...fields, input: message }
}

export async function readAnswers(
  file: string | undefined,
  isNative: boolean,
): Promise<ReadonlyMap<string, readonly Answer[]>> {
  if (file === undefined) return new Map()
  const { name, value, exactValue, locate, lineAt } = await readSource(file)
  const script = decodeScript(isNative ? exactValue : value)
  if (E.isRight(script)) return script.right
  const { code, message, node } = script.left
  const { key, start } = locate(node === undefined ? [] : [node])
  throw new Unreadable(code, `${name}:${lineAt(key ?? start).line}: ${message}`)
}
