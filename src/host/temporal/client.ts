import { randomUUID } from 'node:crypto'
import type { Client } from '@temporalio/client'
import * as E from 'fp-ts/lib/Either.js'
import type { LoadOptions } from '../../api/load.js'
import { orThrow } from '../../api/result.js'
import { decodeAnswer } from '../../machine/answers.js'
import { type Answers, begin } from '../../machine/operations.js'
import type { Run } from '../../machine/model/run.js'
import { quote } from '../../value/json.js'
import { define, cloneJson } from '../definition.js'
import { checkOptionNames, checkOptions, CODE_OPTIONS, DOCUMENT_OPTIONS } from '../options.js'
import { refuse } from '../refuse.js'
import {
  ANSWER_UPDATE,
  countBytes,
  DEFAULT_TASK_QUEUE,
  MOST_ACTIVITIES,
  type WorkflowInput,
  findSizeFault,
  RUN_QUERY,
  TAKEN_QUERY,
  WORKFLOW_TYPE,
} from './protocol.js'

export interface TemporalStartOptions extends LoadOptions {
  /** Default: a new UUID. */
  readonly workflowId?: string
  /** Default: `stepfold`. */
  readonly taskQueue?: string
  /** The conversation that the run belongs to. Default: the run's id. */
  readonly threadId?: string
  /** How many of the run's requests may be with the workers at once. Default: 16. At most 1,000 are. */
  readonly concurrency?: number
  /** Continue as new at so many events of history, if Temporal has not suggested it sooner. */
  readonly maxHistory?: number
}

/** A run on Temporal. A call that is refused rejects with an error that has a `code`. */
export interface TemporalRun {
  readonly workflowId: string
  /** The run as it stands. */
  readonly read: () => Promise<Run>
  /** Gives answers by request id. If one is refused, none is taken, and the history does not grow. */
  readonly answer: (answers: Answers) => Promise<void>
  /** The run once it is done or has failed. */
  readonly result: () => Promise<Run>
}

function checkSize(value: unknown, name: string): void {
  const fault = findSizeFault(countBytes(value), name)
  if (fault) orThrow(E.left(fault))
}

/** Milliseconds. A query needs a worker, and there may be none. */
const QUERY_WAIT = 5000

interface Failed {
  readonly name?: string
  readonly cause?: {
    readonly name?: string
    readonly type?: unknown
    readonly message: string
    readonly details?: readonly Run[] | null
  }
}

/** Temporal wraps the workflow's own failure, whose type is the code. */
function rethrow(error: Failed): never {
  const { cause } = error
  if (typeof cause?.type === 'string') orThrow(E.left({ code: cause.type, message: cause.message }))
  if (cause?.name === 'TerminatedFailure' || cause?.name === 'CancelledFailure')
    refuse(
      /exceeds limit/.test(cause.message) ? 'LIMIT_EXCEEDED' : 'CANCELLED',
      `Temporal ended the run: ${cause.message}`,
    )
  if (error.name === 'WorkflowNotFoundError') refuse('JOURNAL_MISSING', 'Temporal has no run with this workflow id.')
  throw error as Error
}

/** A run that was started earlier, by this process or another. */
export function temporalRun(client: Client, workflowId: string): TemporalRun {
  const handle = client.workflow.getHandle<(input: WorkflowInput) => Promise<Run>>(workflowId)
  return {
    workflowId,
    read: () => handle.query<Run>(RUN_QUERY).catch(rethrow),
    async answer(answers) {
      // Temporal's own encoding would turn what is not JSON into something else, in silence.
      for (const [id, answer] of Object.entries(answers)) orThrow(decodeAnswer(answer, `The answer to ${quote(id)}`))
      checkSize(answers, 'The answer')
      const updateId = randomUUID()
      await handle
        .executeUpdate<void, [Answers]>(ANSWER_UPDATE, { args: [answers], updateId })
        .catch(async (error: Failed) => {
          if (error.name !== 'WorkflowNotFoundError') return rethrow(error)
          await handle.describe().catch(rethrow)
          // The SDK may have sent the update again, after the run had taken it, continued as new and ended.
          const asking = client.withDeadline(Date.now() + QUERY_WAIT, () =>
            handle.query<boolean, [string]>(TAKEN_QUERY, updateId),
          )
          if (!(await asking.catch(() => false)))
            refuse('REQUEST_UNKNOWN', 'The run has ended, so it takes no more answers.')
        })
    },
    result: () => handle.result().catch((error: Failed) => error.cause?.details?.[0] ?? rethrow(error)),
  }
}

const START_OPTIONS = [
  ...CODE_OPTIONS,
  ...DOCUMENT_OPTIONS,
  'handlers',
  'tools',
  'workflowId',
  'taskQueue',
  'threadId',
  'concurrency',
  'maxHistory',
]

/** Checks a workflow document and its input, then starts it on Temporal. */
export async function startOnTemporal(
  client: Client,
  document: unknown,
  input: object = {},
  options: TemporalStartOptions = {},
): Promise<TemporalRun> {
  const { workflowId = randomUUID(), taskQueue = DEFAULT_TASK_QUEUE, threadId, concurrency, maxHistory } = options
  checkOptionNames('startOnTemporal', options, START_OPTIONS)
  checkOptions({ concurrency })
  const { program, definition } = orThrow(define(document, options))
  orThrow(begin(program, input, { threadId }))
  // JSON has no Infinity.
  const bounded = concurrency && Math.min(concurrency, MOST_ACTIVITIES)
  const argument: WorkflowInput = { ...definition, input: cloneJson(input), threadId, concurrency: bounded, maxHistory }
  checkSize(argument, 'The workflow, with its input,')
  await client.workflow.start(WORKFLOW_TYPE, { workflowId, taskQueue, args: [argument] })
  return temporalRun(client, workflowId)
}
