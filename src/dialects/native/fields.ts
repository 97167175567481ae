// The schema of a native workflow: the declared fields, and those that need no declaration.
import * as E from 'fp-ts/lib/Either.js'
import { compileJsonSchema } from '../../json-schema/compile.js'
import type { Snapshot } from '../../machine/model/executor.js'
import type { Predicate } from '../../nodes/define.js'
import { EMAIL_RESULT } from '../../nodes/types/email.js'
import { LOOP_COUNTS } from '../../nodes/types/loop.js'
import { decisionKey } from '../../nodes/types/route.js'
import { errorKey } from '../../nodes/wrappers/effect.js'
import {
  ANY_FIELD,
  type Field,
  fits,
  isReserved,
  REDUCED_TYPE,
  reducerFits,
  type Schema,
  TYPE_NAMES,
} from '../../state/field.js'
import type { DocumentPath } from '../../value/finding.js'
import { describe, getOwn, isObject, type Json, type JsonObject, type MaybeJson, quote } from '../../value/json.js'
import type { LoadEnvironment } from '../dialect.js'
import * as D from './document.js'
import type { ParsedNode } from './parse-nodes.js'
import type { Report } from './report.js'

/** The reserved names that can be read, beside the loops' counts. */
export const providedTo = (id: string | null): ReadonlyMap<string, (snapshot: Snapshot) => Json> =>
  new Map<string, (snapshot: Snapshot) => Json>([
    ['__workflow_run_id', ({ runId }) => runId],
    ['__studio_thread_id', ({ threadId }) => threadId],
    ['__current_node_id', () => id],
    ['__steps', ({ step }) => step],
  ])

type Predicates = NonNullable<LoadEnvironment['predicates']>

/** A list fits a schema with no other keywords than these if each of its items does. */
const ITEMWISE = new Set(['type', 'items', 'title', 'description', 'default', '$schema', '$defs', 'definitions'])

function withValidator(field: Field, at: DocumentPath, predicates: Predicates, report: Report): Field {
  const { schema } = field
  if (schema === undefined) return field
  const refuse = (message: string): undefined => void report('WORKFLOW_INVALID', message, [...at, 'schema'])
  const findRefinement = (name: string): Predicate | undefined =>
    getOwn(predicates, name) ?? refuse(`There is no predicate ${quote(name)}. Pass it in the \`predicates\` option.`)
  const compiled = compileJsonSchema(schema, findRefinement)
  if (E.isLeft(compiled)) return refuse(`This is not a usable JSON Schema: ${compiled.left}`) ?? field
  const validate = compiled.right
  const why = field.default === undefined ? undefined : validate(field.default)
  if (why) report('TYPE_MISMATCH', `The default does not fit the field's schema: ${why}`, [...at, 'default'])
  return { ...field, validate, isItemwise: isObject(schema) && Object.keys(schema).every((key) => ITEMWISE.has(key)) }
}

function readField(key: string, written: Json, at: DocumentPath, report: Report): Field {
  if (isReserved(key)) report('FIELD_UNKNOWN', `${quote(key)} cannot be declared: keys starting "__" are reserved.`, at)
  if (!D.Field.is(written)) return ANY_FIELD
  const field = { ...ANY_FIELD, ...written }
  const { type, reducer } = field
  const held = type === 'any' ? REDUCED_TYPE[reducer] : type
  if (!reducerFits(type, reducer))
    report(
      'REDUCER_INVALID',
      `The reducer ${quote(reducer)} needs ${TYPE_NAMES[REDUCED_TYPE[reducer]]}, but ${quote(key)} has the type ${quote(type)}.`,
      [...at, 'reducer'],
    )
  else if (!fits(held, field.default))
    report(
      'TYPE_MISMATCH',
      `The default of ${quote(key)} must be ${TYPE_NAMES[held]}; found ${describe(field.default)}.`,
      [...at, 'default'],
    )
  return field
}

/** The fields that a document's `state` declares. */
export const readFields = (
  state: JsonObject,
  at: DocumentPath,
  predicates: Predicates,
  report: Report,
): Map<string, Field> =>
  new Map(
    Object.entries(state).map(([key, written]) => [
      key,
      withValidator(readField(key, written, [...at, key], report), [...at, key], predicates, report),
    ]),
  )

/** `given` names what a caller puts in the state unasked, such as a map's `item`. */
export function readSchema(
  state: MaybeJson,
  nodes: readonly ParsedNode[],
  given: readonly string[],
  at: DocumentPath,
  predicates: Predicates,
  report: Report,
): Schema {
  const fields = readFields(isObject(state) ? state : {}, at, predicates, report)
  const unlisted = new Set<string>()
  if (isObject(state)) {
    const imply = (key: string, isWritten = true): void => {
      if (fields.has(key)) return
      fields.set(key, ANY_FIELD)
      if (!isWritten) unlisted.add(key)
    }
    for (const key of ['reply', ...given]) imply(key)
    for (const { id, definition, written } of nodes) {
      imply(decisionKey(id), definition?.alwaysWrites === true)
      imply(errorKey(id), Object.hasOwn(written, 'on_error'))
    }
  }
  fields.set(LOOP_COUNTS, { type: 'object', reducer: 'merge' })
  return { fields, open: !isObject(state), unlisted, lastWriteWins: new Set([EMAIL_RESULT]) }
}
