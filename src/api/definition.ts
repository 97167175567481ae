// The definition's plain functions, for values from outside. Each checks and copies what it is given.
import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import type { Rule as SingleRule } from '../condition/rule.js'
import * as D from '../dialects/native/document.js'
import { readFields } from '../dialects/native/fields.js'
import { testRule } from '../dialects/native/index.js'
import { WriteCodec } from '../machine/model/codecs.js'
import { copyState } from '../machine/operations.js'
import { commit as commitWrites, type NodeWrite } from '../state/commit.js'
import type { Schema, State } from '../state/field.js'
import { whyUnwritable } from '../state/input.js'
import * as C from '../value/codec.js'
import { copyJson } from '../value/copy-json.js'
import { fail, type Fault } from '../value/fault.js'
import { showPath } from '../value/finding.js'
import type { Json } from '../value/json.js'
import { MAX_NESTING } from '../value/measure.js'

/** A field, as a document's `state` declares it. */
export type FieldDeclaration = C.TypeOf<typeof D.Field>

/** A rule or several, as a `condition` node has them. */
export type Rule = SingleRule & { readonly rules?: readonly SingleRule[]; readonly logic?: 'all' | 'any' }

const Writes = C.list(C.shape(WriteCodec.required, { ...WriteCodec.optional, node: C.text }))

const decode = <A>(codec: C.Codec<A>, outside: unknown, name: string, code: string): E.Either<Fault, A> =>
  E.flatMap(copyJson(outside, name, code, MAX_NESTING + 2), (copy) =>
    pipe(
      C.decodeFirst(codec, copy),
      E.mapLeft(({ path, message }) => ({
        code: path.at(-1) === 'reducer' ? 'REDUCER_INVALID' : code,
        message: `${name}${path.length > 0 ? `, at ${showPath(path)}` : ''}: ${message}`,
      })),
    ),
  )

function toSchema(declared: unknown): E.Either<Fault, Schema> {
  if (declared === undefined) return E.right({ fields: new Map(), open: true })
  return E.flatMap(decode(D.Document.optional.state, declared, 'The fields', 'WORKFLOW_INVALID'), (state) => {
    const faults: Fault[] = []
    const fields = readFields(state, [], {}, (code, message) => void faults.push({ code, message }))
    return faults[0] ? E.left(faults[0]) : E.right({ fields, open: false })
  })
}

/**
 * The state after one step's writes, all or nothing. `fields` is a document's `state`; without it, any field may be
 * written. Writes with different `node`s can conflict.
 */
export const commit = (
  fields: Readonly<Record<string, FieldDeclaration>> | undefined,
  state: object,
  writes: readonly NodeWrite[],
): E.Either<Fault, State> =>
  pipe(
    E.Do,
    E.bind('schema', () => toSchema(fields)),
    E.bind('before', () => copyState(state, 'The state')),
    E.bind('decoded', () => decode(Writes, writes, 'The writes', 'TYPE_MISMATCH')),
    E.flatMap(({ schema, before, decoded }) => {
      const [unwritable] = decoded.flatMap(({ key }) => whyUnwritable(schema, key) ?? [])
      return unwritable ? fail('FIELD_UNKNOWN', unwritable) : commitWrites(schema, before, decoded)
    }),
  )

/** A field's value after one write. `current` is undefined for an unset field, and one that stays unset gives null. */
export const reduce = (field: FieldDeclaration, current: Json | undefined, write: Json): E.Either<Fault, Json> =>
  pipe(
    // As the first of two writes, the current value is held to the field's type too.
    commit({ field }, {}, [
      ...(current === undefined ? [] : [{ key: 'field', value: current, reset: true }]),
      { key: 'field', value: write },
    ]),
    E.map((state) => state['field'] ?? null),
  )

/** Whether a rule holds of a state. */
export const evaluateRule = (rule: Rule, state: object): E.Either<Fault, boolean> =>
  pipe(
    E.Do,
    E.bind('written', () => copyJson(rule, 'The rule', 'NODE_INVALID')),
    E.bind('fields', () => copyState(state, 'The state')),
    E.flatMap(({ written, fields }) => testRule(written, fields)),
  )
