// The case format, which spec/cases.md states.
import * as E from 'fp-ts/lib/Either.js'
import type { Decoder } from 'io-ts'
import { dialectNamed } from '../api/dialects.js'
import * as C from '../value/codec.js'
import { showPath } from '../value/finding.js'
import { describe, isObject, type JsonObject, pickKeys, quote } from '../value/json.js'
import { suggest } from '../value/suggest.js'

const common = { op: C.text, dialect: C.text }
const notes = { id: C.json, expect: C.object, laws: C.list(C.text), tags: C.list(C.text), note: C.text }

/** What a `session` does to its run. */
const SessionAction = C.shape(
  { do: C.oneOf('action', ['rounds', 'resume', 'save', 'reopen', 'migrate']) },
  { answers: C.object, workflow: C.json, workflows: C.object, changes: C.object },
)
export type SessionAction = C.TypeOf<typeof SessionAction>

/** The inputs of each op. */
const OPS = {
  render: C.shape({ ...common, template: C.text }, { ...notes, state: C.json, budgets: C.object }),
  resolve: C.shape({ ...common, template: C.json }, { ...notes, state: C.json }),
  condition: C.shape({ ...common, rule: C.json }, { ...notes, state: C.json }),
  match: C.shape({ ...common, labels: C.list(C.text) }, { ...notes, value: C.json }),
  reduce: C.shape({ ...common, write: C.json }, { ...notes, type: C.text, reducer: C.text, current: C.json }),
  check: C.shape({ ...common, workflow: C.json }, { ...notes, workflows: C.object }),
  run: C.shape({ ...common, workflow: C.json }, { ...notes, workflows: C.object, input: C.json, answers: C.json }),
  session: C.shape(
    { ...common, workflow: C.json, actions: C.list(SessionAction) },
    { ...notes, workflows: C.object, input: C.json },
  ),
}

export type Op = keyof typeof OPS
export type CaseOf<O extends Op> = C.TypeOf<(typeof OPS)[O]>

export const isOp = (op: unknown): op is Op => typeof op === 'string' && Object.hasOwn(OPS, op)

/** A question to an implementation, with the answer that is expected. The inputs of its op are further members. */
export interface Case extends JsonObject {
  readonly id: string
  readonly op: string
  readonly dialect: string
  readonly expect: JsonObject
}

/** What an implementation is given of a case. */
export const withoutExpect = (given: Case): JsonObject => pickKeys(given, (key) => key !== 'expect')

/** The members that a shape knows, or what is wrong with them. Others are ignored, so that a case can carry more. */
function known<A>(
  shape: Decoder<unknown, A> & Record<'required' | 'optional', C.Members>,
  given: JsonObject,
): E.Either<string, A> {
  const members = pickKeys(given, (key) => Object.hasOwn(shape.required, key) || Object.hasOwn(shape.optional, key))
  return E.mapLeft((misfits: readonly C.DecodeError[]) =>
    misfits.map(({ path, message }) => `${showPath(path)}: ${message}`).join(' '),
  )(C.decode(shape, members))
}

export const decodeInputs = (op: Op, given: JsonObject): E.Either<string, unknown> => known<unknown>(OPS[op], given)

const Head = C.shape({ id: C.name, op: C.name, expect: C.object }, { dialect: C.name })

/** A case that can be run, or why this is none. The dialect defaults to `native`. */
export function readCase(written: unknown): E.Either<string, Case> {
  if (!isObject(written)) return E.left(`A case must be an object; found ${describe(written)}.`)
  const head = known(Head, written)
  if (E.isLeft(head)) return head
  const { id, op, dialect = 'native', expect } = head.right
  if (!isOp(op)) return E.left(`Unknown op ${quote(op)}.${suggest(op, Object.keys(OPS))}`)
  const rules = dialectNamed(dialect)
  if (E.isLeft(rules)) return E.left(rules.left.message)
  if (Object.keys(expect).length === 0) return E.left('"expect" is empty, so the case could never fail.')
  const whole = { ...written, id, op, dialect, expect }
  return E.map(() => whole)(decodeInputs(op, whole))
}
