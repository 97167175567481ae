import { randomUUID } from 'node:crypto'
import type { Client } from '@temporalio/client'
import * as E from 'fp-ts/lib/Either.js'
import type { LoadOptions } from '../../api/load.js'
import { orThrow } from '../../api/result.js'
import { decodeAnswer } from '../../machine/answers.js'
import { type Answers, begin } from '../../machine/operations.js'
import type { Run } from '../../machine/model/run.js'
import { quote } from '../../value/json.js'
import { define, snapshot } from '../definition.js'
import { checkOptions } from '../options.js'
import {
  ANSWER_UPDATE,
  countBytes,
  DEFAULT_TASK_QUEUE,
  MOST_ACTIVITIES,
  type WorkflowInput,
  findSizeFault,
  RUN_QUERY,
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

interface Failed {
  readonly cause?: { readonly type?: unknown; readonly message: string; readonly details?: readonly Run[] | null }
}

/** Temporal wraps the workflow's own failure, whose type is the code. */
function rethrow(error: Failed): never {
  const { cause } = error
  if (typeof cause?.type === 'string') orThrow(E.left({ code: cause.type, message: cause.message }))
  throw error as Error
}

/** A run that was started earlier, by this process or another. */
export function temporalRun(client: Client, workflowId: string): TemporalRun {
  const handle = client.workflow.getHandle<(order: WorkflowInput) => Promise<Run>>(workflowId)
  return {
    workflowId,
    read: () => handle.query<Run>(RUN_QUERY),
    async answer(answers) {
      // Temporal's own encoding would turn what is not JSON into something else, in silence.
      for (const [id, answer] of Object.entries(answers)) orThrow(decodeAnswer(answer, `The answer to ${quote(id)}`))
      checkSize(answers, 'The answer')
      await handle.executeUpdate<void, [Answers]>(ANSWER_UPDATE, { args: [answers] }).catch(rethrow)
    },
    result: () => handle.result().catch((error: Failed) => error.cause?.details?.[0] ?? rethrow(error)),
  }
}

/** Checks a workflow document and its input, then starts it on Temporal. */
export async function startOnTemporal(
  client: Client,
  document: unknown,
  input: object = {},
  options: TemporalStartOptions = {},
): Promise<TemporalRun> {
  const { workflowId = randomUUID(), taskQueue = DEFAULT_TASK_QUEUE, threadId, concurrency, maxHistory } = options
  checkOptions({ concurrency })
  const { program, definition } = orThrow(define(document, options))
  orThrow(begin(program, input, { threadId }))
  // JSON has no Infinity.
  const bounded = concurrency && Math.min(concurrency, MOST_ACTIVITIES)
  const order: WorkflowInput = { ...definition, input: snapshot(input), threadId, concurrency: bounded, maxHistory }
  checkSize(order, 'The workflow, with its input,')
  await client.workflow.start(WORKFLOW_TYPE, { workflowId, taskQueue, args: [order] })
  return temporalRun(client, workflowId)
}
