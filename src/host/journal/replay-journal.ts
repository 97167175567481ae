// From a journal back to its run, by giving the core the same answers in the same batches.
import * as E from 'fp-ts/lib/Either.js'
import { orThrow } from '../../api/result.js'
import { acceptAnswer } from '../../machine/answers.js'
import type { Answer } from '../../machine/model/executor.js'
import type { Program } from '../../machine/model/graph.js'
import { begin } from '../../machine/operations.js'
import type { Run } from '../../machine/model/run.js'
import { Unreadable } from '../../source/unreadable.js'
import { isError } from '../../value/finding.js'
import { quote } from '../../value/json.js'
import { type LiveRun, opening } from '../driver/live-run.js'
import { loadDefinition, type HostCode } from '../definition.js'
import { type Journal, nameOf } from './lines.js'
import type { Store } from '../stores/store.js'

const SAME_CODE = 'Give the predicates, filters and node types that the run began with (--config).'

/** The journal's workflow, and its run before the first step. */
export function outsetOf(store: Store, { head }: Journal, code: HostCode): { program: Program; run: Run } {
  const program = loadDefinition(head, code)
  if (E.isLeft(program)) {
    const problem = program.left.find(isError)?.message
    throw new Unreadable('WORKFLOW_INVALID', `${nameOf(store)}: Its workflow does not load. ${problem}\n${SAME_CODE}`)
  }
  return { program: program.right, run: orThrow(begin(program.right, head.input, head)) }
}

export interface Recalled {
  /** The number of the last batch. */
  readonly batches: number
  /** The run was last driven as a rehearsal. */
  readonly dry: boolean
}

/** Takes a course from its outset through the journal, or as far as its ration of steps goes. */
export function recall(store: Store, { head, entries }: Journal, course: LiveRun): Recalled {
  function misfit(line: number, problem: string): never {
    throw new Unreadable('JOURNAL_MISMATCH', `${nameOf(store)}:${line}: Line ${line} ${problem} ${SAME_CODE}`)
  }
  let { at, dry = false } = head
  let batches = 0
  let answers = new Map<string, Answer>()
  const turns = new Map<string, number | null>()
  function fold(): void {
    if (answers.size > 0) course.fold({ answers, at, dry })
    answers = new Map()
  }

  course.fold(opening(at))
  for (const { entry, line } of entries) {
    if ('queued' in entry) {
      for (const id of entry.queued) turns.set(id, null)
      for (const id of entry.began) turns.set(id, entry.at)
      continue
    }
    if ('reopen' in entry || entry.batch !== batches) fold()
    if (course.run().status === 'running') break
    at = entry.at
    dry = entry.dry ?? false
    if ('reopen' in entry) {
      if (course.run().status !== 'failed') misfit(line, 'reopens a run that has not failed.')
      course.reopen(at)
      turns.clear()
      continue
    }
    const asker = course.askers().get(entry.id)
    if (!asker) return misfit(line, `answers ${quote(entry.id)}, for which the run does not wait.`)
    const answer = acceptAnswer(course.program, asker, entry.answer)
    if (E.isLeft(answer)) return misfit(line, `does not fit the run. ${answer.left.message}`)
    answers.set(entry.id, answer.right)
    batches = entry.batch
  }
  fold()
  for (const [id, since] of turns) if (course.clocks.has(id)) course.clocks.set(id, since)
  return { batches, dry }
}
