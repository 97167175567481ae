// The entry point `stepfold/temporal/workflow`: the one Temporal workflow, which folds the pure core. It runs in
// Temporal's sandbox and is replayed from histories, so a change to the commands it issues needs `patched`.
import {
  allHandlersFinished,
  ApplicationFailure,
  condition,
  continueAsNew,
  currentUpdateInfo,
  defineQuery,
  defineUpdate,
  patched,
  setHandler,
  sleep,
  workflowInfo,
} from '@temporalio/workflow'
import * as E from 'fp-ts/lib/Either.js'
import { acceptAnswers } from '../../machine/answers.js'
import type { Answer } from '../../machine/model/executor.js'
import { type Answers, begin } from '../../machine/operations.js'
import { restore } from '../../machine/saved/restore.js'
import type { Run } from '../../machine/model/run.js'
import type { Fault } from '../../value/fault.js'
import { isError } from '../../value/finding.js'
import { isObject } from '../../value/json.js'
import { type LiveRun, createLiveRun, isOver } from '../driver/live-run.js'
import { type Deadline, findDeadline, isTimer, lateAnswerFault } from '../driver/deadline.js'
import { loadDefinition, type HostCode, usesHostCode } from '../definition.js'
import { DEFAULT_CONCURRENCY, findOptionError } from '../options.js'
import { createActivityPool } from './activities.js'
import {
  ANSWER_UPDATE,
  countBytes,
  MOST_ACTIVITIES,
  type WorkflowInput,
  findSizeFault,
  RUN_QUERY,
  TAKEN_QUERY,
} from './protocol.js'

/** So that an execution always gets something done. */
const LEAST_HISTORY = 20

/** How many steps one workflow task may compute. */
const SLICE = 10_000

/** How many ids of updates are carried over a continue-as-new. */
const MOST_UPDATES = 1000

/** Well within what one of Temporal's timers can wait. */
const LONGEST_TIMER = 365 * 86_400_000

/** Any other error would only fail the workflow's task, which Temporal then tries for ever. */
function giveUp({ code, message }: Fault, ...details: unknown[]): never {
  throw ApplicationFailure.create({ type: code, message, nonRetryable: true, details })
}

const orGiveUp = <A>(result: E.Either<Fault, A>): A => (E.isRight(result) ? result.right : giveUp(result.left))

function checkSize<A>(value: A, name: string): A {
  const fault = findSizeFault(countBytes(value), name)
  return fault ? giveUp(fault) : value
}

function openRun(given: WorkflowInput, code: HostCode, slice: number): LiveRun {
  const problem = isObject(given) ? findOptionError(given) : 'The argument must be an object with a workflow.'
  if (problem) giveUp({ code: 'TYPE_MISMATCH', message: problem })
  const { input, threadId, carried } = given
  const loaded = loadDefinition(given, code)
  if (E.isLeft(loaded)) giveUp({ code: 'WORKFLOW_INVALID', message: loaded.left.find(isError)?.message ?? '' })
  const program = loaded.right
  // A workflow id can be used again; the id of its first execution cannot.
  const { firstExecutionRunId: runId } = workflowInfo()
  const first = orGiveUp(carried ? restore(program, carried.run) : begin(program, input, { runId, threadId }))
  const live = createLiveRun(program, first, { at: Date.now(), clocks: carried?.clocks, slice })
  if (!carried && !isOver(first)) live.proceed()
  return live
}

async function fold(given: WorkflowInput, code: HostCode): Promise<Run> {
  const isPatched = patched('slices-and-budgets')
  const live = openRun(given, code, isPatched ? SLICE : Infinity)
  const arrived = new Map<string, Answer>()
  const updates = new Set(given.carried?.updates)
  let changed = false
  const activities = createActivityPool(live, {
    concurrency: Math.min(given.concurrency ?? DEFAULT_CONCURRENCY, MOST_ACTIVITIES),
    open: given.carried?.open,
    answerSizes: given.carried?.answerSizes,
    isPatched,
    hasHostCode: usesHostCode(code),
    onEnd(id, answer) {
      if (answer) arrived.set(id, answer)
      changed = true
    },
  })

  /** A request's timeout does not run while it waits for its turn. */
  function findDeadlines(): Map<string, Deadline> {
    const found = new Map<string, Deadline>()
    for (const [id, since] of live.clocks) {
      const request = live.askers().get(id)?.request
      if (!request || since === null || !(isTimer(request) || activities.wasSent(id))) continue
      const deadline = findDeadline(request, since)
      if (deadline) found.set(id, deadline)
    }
    return found
  }

  function accept(offered: Answers): Map<string, Answer> {
    const answers = orGiveUp(acceptAnswers(live.program, live.run(), offered))
    for (const [id, { at, answer }] of findDeadlines()) {
      const asker = answers.has(id) && 'fail' in answer && at <= Date.now() ? live.askers().get(id) : undefined
      if (asker) giveUp(lateAnswerFault(asker.request))
    }
    return answers
  }

  setHandler(defineQuery<Run>(RUN_QUERY), () => checkSize(live.run(), 'The run'))
  setHandler(defineQuery<boolean, [string]>(TAKEN_QUERY), (id) => updates.has(id))
  const getUpdateId = (): string => currentUpdateInfo()?.id ?? ''
  setHandler(
    defineUpdate<void, [Answers]>(ANSWER_UPDATE),
    (offered) => {
      if (updates.has(getUpdateId())) return
      const answers = accept(offered)
      if (answers.size > 0) live.fold({ answers, at: Date.now() })
      updates.add(getUpdateId())
      changed = true
    },
    { validator: (offered: Answers) => void (updates.has(getUpdateId()) || accept(offered)) },
  )

  while (!isOver(live.run())) {
    changed = false
    const { continueAsNewSuggested, historyLength } = workflowInfo()
    // Activities do not outlive their execution, so none is begun once it is due to end.
    const isDueToEnd = continueAsNewSuggested || historyLength >= Math.max(given.maxHistory ?? Infinity, LEAST_HISTORY)
    if (isDueToEnd && activities.count() === 0) {
      await condition(allHandlersFinished)
      if (changed) continue
      const carried = {
        run: live.run(),
        clocks: [...live.clocks],
        open: [...activities.open],
        updates: [...updates].slice(-MOST_UPDATES),
        answerSizes: [...activities.answerSizes],
      }
      return continueAsNew(checkSize({ ...given, input: undefined, carried }, 'The run, with its workflow,'))
    }

    if (live.run().status === 'running') {
      // The timer ends this workflow task, so that no task computes for longer than Temporal allows.
      await sleep(1)
      if (live.run().status === 'running') live.proceed()
      activities.withdraw()
      continue
    }
    if (!isDueToEnd) activities.send()

    const next = [...findDeadlines().values()].reduce((first, { at }) => Math.min(first, at), Infinity)
    if (next === Infinity) await condition(() => changed)
    else if (!changed && next > Date.now()) await condition(() => changed, Math.min(next - Date.now(), LONGEST_TIMER))

    for (const [id, { at, answer }] of findDeadlines())
      if (at <= Date.now() && !arrived.has(id)) arrived.set(id, answer)
    const answers = new Map([...arrived].filter(([id]) => live.askers().has(id)))
    arrived.clear()
    if (answers.size > 0) live.fold({ answers, at: Date.now() })
    activities.withdraw()
  }

  activities.withdraw()
  await condition(allHandlersFinished)
  const run = live.run()
  if (run.fault) giveUp(run.fault, ...(findSizeFault(countBytes([run, run.fault]), 'The run') ? [] : [run]))
  return checkSize(run, 'The finished run')
}

/**
 * The workflow, with predicates, filters and node types of your own. Export it under the name `stepfold` from a module
 * that does no I/O, and give the worker that module.
 */
export const workflowWith =
  (code: HostCode = {}): ((given: WorkflowInput) => Promise<Run>) =>
  (given) =>
    fold(given, code)
