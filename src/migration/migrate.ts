// Moving a run to a changed definition: spec/runs.md, RUN-8.
import * as E from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import { ownRun } from '../machine/advance.js'
import type { Program } from '../machine/model/graph.js'
import { requestsIn, type Run } from '../machine/model/run.js'
import { guardRunCall } from '../machine/operations.js'
import { decodeRun } from '../machine/saved/decode-run.js'
import { whyMisfits } from '../machine/saved/restore.js'
import type { State } from '../state/field.js'
import * as C from '../value/codec.js'
import { copyJson } from '../value/copy-json.js'
import { fail, type Fault } from '../value/fault.js'
import type { Json } from '../value/json.js'
import { moveFrame, toMoveContext } from './move-frame.js'
import { type Renames, toChanges } from './renames.js'
import { findUnsetReads } from './unset-reads.js'

const RenamesCodec = C.shape(
  {},
  { nodes: C.record(C.name), fields: C.record(C.either(C.name, C.exactly(null))), fill: C.object },
)

const decodeRenames = (outside: unknown): E.Either<Fault, Renames<Json>> =>
  E.flatMap(copyJson(outside, 'The renames', 'TYPE_MISMATCH'), (copy) =>
    RenamesCodec.is(copy)
      ? E.right(copy)
      : fail(
          'TYPE_MISMATCH',
          'The renames must be {nodes: {old: "new"}, fields: {old: "new" or null}, fill: {field: value}}.',
        ),
  )

function refuse(reason: string): E.Either<Fault, never> {
  const advice = 'If a node or a field was renamed, give its old and its new name.'
  return fail('WORKFLOW_CHANGED', `The run does not fit the new definition: ${reason}. ${advice}`)
}

function moveRun({ graph, fingerprint, limits }: Program, before: Run, renames: Renames<Json>): E.Either<Fault, Run> {
  const moved = moveFrame(toMoveContext(graph, toChanges(renames)), { ...before.frame, state: before.state })
  if (E.isLeft(moved)) return refuse(moved.left)
  const misfit = whyMisfits(graph, moved.right, limits.max_value_size)
  if (misfit) return refuse(misfit)

  const { state, ...frame } = moved.right
  const pending = before.status === 'failed' ? [] : requestsIn(frame)
  const warnings = findUnsetReads(graph, moved.right)
  const hasWarnings = warnings.length > 0 || before.warnings !== undefined
  return E.right(ownRun({ ...before, workflow: fingerprint, state, pending, frame, ...(hasWarnings && { warnings }) }))
}

/**
 * Moves a run to `program`, a changed definition of its workflow. Pending requests keep their ids, and new fields take
 * their defaults. Only renames need saying. A run that would lose anything is `WORKFLOW_CHANGED`; one that would read a
 * field that it has not set gets `warnings`.
 */
export const migrate = <S extends State>(
  program: Program<S>,
  saved: Run,
  renames: Renames = {},
): E.Either<Fault, Run<S>> =>
  guardRunCall(program, () =>
    pipe(
      E.Do,
      E.bind('run', () => decodeRun(saved)),
      E.bind('changes', () => decodeRenames(renames)),
      E.flatMap(({ run, changes }) => moveRun(program, run, changes)),
    ),
  )
