// The schema of a native workflow: the declared fields, and those that need no declaration.
import type { Snapshot } from '../../machine/model/executor.js'
import { errorKey } from '../../nodes/wrappers/effect.js'
import { LOOP_COUNTS } from '../../nodes/types/loop.js'
import { decisionKey } from '../../nodes/types/route.js'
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
import { describe, type MaybeJson, isObject, type Json, quote } from '../../value/json.js'
import * as D from './document.js'
import type { ParsedNode } from './parse-nodes.js'
import type { Report } from './report.js'

/** The reserved names that can be read, beside the loops' counts. */
export const providedTo = (id: string): ReadonlyMap<string, (snapshot: Snapshot) => Json> =>
  new Map<string, (snapshot: Snapshot) => Json>([
    ['__workflow_run_id', ({ runId }) => runId],
    ['__studio_thread_id', ({ threadId }) => threadId],
    ['__current_node_id', () => id],
    ['__steps', ({ step }) => step],
  ])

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

/** `given` names what a caller puts in the state unasked, such as a map's `item`. */
export function readSchema(
  state: MaybeJson,
  drafts: readonly ParsedNode[],
  given: readonly string[],
  at: DocumentPath,
  report: Report,
): Schema {
  const fields = new Map<string, Field>()
  const unlisted = new Set<string>()
  if (isObject(state)) {
    for (const [key, written] of Object.entries(state)) fields.set(key, readField(key, written, [...at, key], report))
    const imply = (key: string, isWritten = true): void => {
      if (fields.has(key)) return
      fields.set(key, ANY_FIELD)
      if (!isWritten) unlisted.add(key)
    }
    for (const key of ['reply', ...given]) imply(key)
    for (const { id, definition, written } of drafts) {
      imply(decisionKey(id), definition?.alwaysWrites === true)
      imply(errorKey(id), Object.hasOwn(written, 'on_error'))
    }
  }
  fields.set(LOOP_COUNTS, { type: 'object', reducer: 'merge' })
  return { fields, open: !isObject(state), unlisted }
}
