// The entry point `stepfold/temporal/workflow`: the one Temporal workflow, which folds the pure core. It runs in
// Temporal's sandbox and is replayed from histories, so a change to the commands it issues needs `patched`.
import {
  allHandlersFinished,
  ApplicationFailure,
  condition,
  continueAsNew,
  defineQuery,
  defineUpdate,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow'
import * as E from 'fp-ts/lib/Either.js'
import { acceptAnswers } from '../../machine/answers.js'
import type { Answer } from '../../machine/model/executor.js'
import { type Answers, begin } from '../../machine/operations.js'
import { restore } from '../../machine/saved/decode-run.js'
import type { Run } from '../../machine/model/run.js'
import type { Fault } from '../../value/fault.js'
import { isError } from '../../value/finding.js'
import { isObject } from '../../value/json.js'
import { type LiveRun, createLiveRun, opening } from '../driver/live-run.js'
import { type Deadline, findDeadline, lateAnswerFault } from '../driver/deadline.js'
import { loadDefinition, type HostCode } from '../definition.js'
import { DEFAULT_CONCURRENCY, findOptionError } from '../options.js'
import { createActivityPool } from './activities.js'
import { ANSWER_UPDATE, countBytes, MOST_ACTIVITIES, type WorkflowInput, findSizeFault, RUN_QUERY } from './protocol.js'

/** So that an execution always gets something done. */
const LEAST_HISTORY = 20

/** Well within what one of Temporal's timers can wait. */
const LONGEST_TIMER = 365 * 86_400_000

/** Any other error would only fail the workflow's task, which Temporal then tries for ever. */
function giveUp({ code, message }: Fault, ...details: unknown[]): never {
  throw ApplicationFailure.create({ type: code, message, nonRetryable: true, details })
}

const orGiveUp = <A>(result: E.Either<Fault, A>): A => (E.isRight(result) ? result.right : giveUp(result.left))

function fitting<A>(value: A, name: string): A {
  const fault = findSizeFault(countBytes(value), name)
  return fault ? giveUp(fault) : value
}

function courseFor(order: WorkflowInput, code: HostCode): LiveRun {
  const misfit = isObject(order) ? findOptionError(order) : 'The argument must be an object with a workflow.'
  if (misfit) giveUp({ code: 'TYPE_MISMATCH', message: misfit })
  const { input, threadId, carried } = order
  const loaded = loadDefinition(order, code)
  if (E.isLeft(loaded)) giveUp({ code: 'WORKFLOW_INVALID', message: loaded.left.find(isError)?.message ?? '' })
  const program = loaded.right
  // A workflow id can be used again; the id of its first execution cannot.
  const { firstExecutionRunId: runId } = workflowInfo()
  const first = orGiveUp(carried ? restore(program, carried.run) : begin(program, input, { runId, threadId }))
  const course = createLiveRun(program, first)
  if (carried) for (const [id, since] of carried.clocks) course.clocks.set(id, since)
  else course.fold(opening(Date.now()))
  return course
}

async function fold(order: WorkflowInput, code: HostCode): Promise<Run> {
  const course = courseFor(order, code)
  const arrived = new Map<string, Answer>()
  let changed = false
  const concurrency = Math.min(order.concurrency ?? DEFAULT_CONCURRENCY, MOST_ACTIVITIES)
  const errands = createActivityPool(course, concurrency, new Set(order.carried?.open), (id, answer) => {
    if (answer) arrived.set(id, answer)
    changed = true
  })

  /** A request's timeout does not run while it waits for its turn. */
  function deadlines(): Map<string, Deadline> {
    const found = new Map<string, Deadline>()
    for (const [id, since] of course.clocks) {
      const request = course.askers().get(id)?.request
      if (!request || since === null || !(request.kind === 'timer' || errands.wasSent(id))) continue
      const deadline = findDeadline(request, since)
      if (deadline) found.set(id, deadline)
    }
    return found
  }

  function accepted(given: Answers): Map<string, Answer> {
    const answers = orGiveUp(acceptAnswers(course.program, course.run(), given))
    for (const [id, { at, answer }] of deadlines()) {
      const asker = answers.has(id) && 'fail' in answer && at <= Date.now() ? course.askers().get(id) : undefined
      if (asker) giveUp(lateAnswerFault(asker.request))
    }
    return answers
  }

  setHandler(defineQuery<Run>(RUN_QUERY), () => fitting(course.run(), 'The run'))
  setHandler(
    defineUpdate<void, [Answers]>(ANSWER_UPDATE),
    (given) => {
      const answers = accepted(given)
      if (answers.size > 0) course.fold({ answers, at: Date.now() })
      changed = true
    },
    { validator: (given: Answers) => void accepted(given) },
  )

  while (course.run().status === 'waiting') {
    changed = false
    const { continueAsNewSuggested, historyLength } = workflowInfo()
    // Activities do not outlive their execution, so none is begun once it is due to end.
    if (!continueAsNewSuggested && historyLength < Math.max(order.maxHistory ?? Infinity, LEAST_HISTORY)) errands.send()
    else if (errands.count() === 0) {
      await condition(allHandlersFinished)
      if (changed) continue
      const carried = { run: course.run(), clocks: [...course.clocks], open: [...errands.open] }
      return continueAsNew(fitting({ ...order, input: undefined, carried }, 'The run, with its workflow,'))
    }

    const next = [...deadlines().values()].reduce((first, { at }) => Math.min(first, at), Infinity)
    if (next === Infinity) await condition(() => changed)
    else if (!changed && next > Date.now()) await condition(() => changed, Math.min(next - Date.now(), LONGEST_TIMER))

    for (const [id, { at, answer }] of deadlines()) if (at <= Date.now() && !arrived.has(id)) arrived.set(id, answer)
    const answers = new Map([...arrived].filter(([id]) => course.askers().has(id)))
    arrived.clear()
    if (answers.size > 0) course.fold({ answers, at: Date.now() })
    errands.withdraw()
  }

  errands.withdraw()
  await condition(allHandlersFinished)
  const run = course.run()
  if (run.fault) giveUp(run.fault, ...(findSizeFault(countBytes([run, run.fault]), 'The run') ? [] : [run]))
  return fitting(run, 'The finished run')
}

/**
 * The workflow, with predicates, filters and node types of your own. Export it under the name `stepfold` from a module
 * that does no I/O, and give the worker that module.
 */
export const workflowWith =
  (code: HostCode = {}): ((order: WorkflowInput) => Promise<Run>) =>
  (order) =>
    fold(order, code)
