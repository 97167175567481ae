// The input and the scripted answers that a command is given.
import * as E from 'fp-ts/lib/Either.js'
import { admitScript } from '../../explore/script.js'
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

export async function readInput({ input = '{}', message }: Given<typeof INPUT_FLAGS>): Promise<JsonObject> {
  if (/^[^@{["].*\.(json|ya?ml)$/i.test(input))
    throw new Unreadable('USAGE', `--input takes JSON. For a file, write --input @${input}.`)
  const { name, value } = await (input.startsWith('@') ? readSource(input.slice(1)) : parseSource('--input', input))
  if (!isObject(value))
    throw new Unreadable('FILE_INVALID', `${name}: The input must be an object of fields; found ${describe(value)}.`)
  return message === undefined ? value : { ...value, input: message }
}

export async function readAnswers(file: string | undefined): Promise<ReadonlyMap<string, readonly Answer[]>> {
  if (file === undefined) return new Map()
  const { name, value, locate, lineAt } = await readSource(file)
  const script = admitScript(value)
  if (E.isRight(script)) return script.right
  const { code, message, node } = script.left
  const { key, start } = locate(node === undefined ? [] : [node])
  throw new Unreadable(code, `${name}:${lineAt(key ?? start).line}: ${message}`)
}
