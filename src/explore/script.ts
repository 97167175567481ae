// Scripted answers, and how a request is shown beside them.
import * as E from 'fp-ts/lib/Either.js'
import { decodeAnswer } from '../machine/answers.js'
import type { Answer, Request } from '../machine/model/executor.js'
import { isKind } from '../nodes/payloads.js'
import { callUserCode, fail, type Fault } from '../value/fault.js'
import { describe, isObject, type Json, pickKeys, quote } from '../value/json.js'

/** Answers by node: a node's nth request gets the nth entry. A node of a child workflow is named `caller/node`. */
export type Script = Readonly<Record<string, readonly Answer<unknown>[]>>

function readScript(outside: unknown): E.Either<Fault, Map<string, readonly Answer[]>> {
  if (!isObject(outside))
    return fail(
      'ANSWER_INVALID',
      `The answers must be an object from node id to a list of answers; found ${describe(outside)}.`,
    )
  const script = new Map<string, readonly Answer[]>()
  for (const [node, entries] of Object.entries(outside)) {
    const answers = Array.isArray(entries)
      ? E.traverseArrayWithIndex((index, entry) => decodeAnswer(entry, `Answer ${index + 1} of ${quote(node)}`))(
          entries,
        )
      : fail(
          'ANSWER_INVALID',
          `The answers of ${quote(node)} must be a list such as [{"ok": "text"}]; found ${describe(entries)}.`,
        )
    if (E.isLeft(answers)) return E.left({ ...answers.left, node })
    script.set(node, answers.right)
  }
  return E.right(script)
}

/** A script of the right shape, copied. Reading it may run the user's getters. */
export const decodeScript = (outside: unknown): E.Either<Fault, Map<string, readonly Answer[]>> =>
  E.flatten(callUserCode('ANSWER_INVALID', () => readScript(outside)))

/** The main part of a request: a prompt, a query, a tool's arguments, or the fields of a message. */
export function summariseRequest({ kind, payload }: Request): Json {
  const member = (key: string): Json => payload[key] ?? null
  if (kind === 'retrieve') return member('query')
  if (kind === 'tool' || kind === 'mcp') return member('arguments')
  if (kind === 'http') return { method: member('method'), url: member('url'), body: member('body') }
  return Object.hasOwn(payload, 'prompt')
    ? member('prompt')
    : pickKeys(payload, (key) => key !== 'options' && key !== 'timeout')
}

/** Answers timers at once, and keeps a cache that never expires. Any other request gets undefined. */
export function instantHost(): (request: Request<string, unknown>) => Answer | undefined {
  const cache = new Map<string, Json>()
  return (request) => {
    if (isKind(request, 'timer')) return { ok: null }
    if (!isKind(request, 'cache')) return undefined
    const { payload } = request
    if (payload.op === 'get') return { ok: cache.get(payload.key) ?? null }
    cache.set(payload.key, payload.value)
    return { ok: null }
  }
}
