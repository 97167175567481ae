// What the client, the workflow and the worker agree on. Histories hold these names and shapes, so they never change.
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Run } from '../../machine/model/run.js'
import type { Fault } from '../../value/fault.js'
import type { Definition } from '../definition.js'

export const WORKFLOW_TYPE = 'stepfold'
export const DEFAULT_TASK_QUEUE = 'stepfold'
export const ANSWER_UPDATE = 'answer'
export const RUN_QUERY = 'run'
/** Whether the update with a given id was taken. */
export const TAKEN_QUERY = 'taken'

/** The workflow's one argument. */
export interface WorkflowInput extends Definition {
  readonly input?: object
  readonly threadId?: string
  readonly concurrency?: number
  readonly maxHistory?: number
  /** What the execution before this one left, after a continue-as-new. */
  readonly carried?: Carried
}

export interface Carried {
  readonly run: Run
  readonly clocks: readonly (readonly [string, number | null])[]
  /** The requests that the workers left for an update to answer. */
  readonly open: readonly string[]
  /** The ids of the latest updates. Temporal itself forgets them at a continue-as-new. */
  readonly updates?: readonly string[]
  /** The bytes of each node's largest answer so far. */
  readonly answerSizes?: readonly (readonly [string, number])[]
}

export interface Activities {
  /** Null if the worker has no handler for the request. */
  readonly stepfoldRequest: (
    request: Request,
    fingerprint: string,
    idempotencyKey?: string,
    dialect?: string,
  ) => Promise<Answer | null>
}

/** An activity that has been silent for so many milliseconds has lost its worker. */
export const HEARTBEAT_TIMEOUT = 10_000

/** Temporal allows 2,000 unfinished activities. */
export const MOST_ACTIVITIES = 1000

/** A little under Temporal's 2 MiB, which also counts a payload's wrapping. */
export const PAYLOAD_LIMIT = 2_000_000

export const countBytes = (value: unknown): number => new TextEncoder().encode(JSON.stringify(value)).length

/** Why something of this size cannot pass through Temporal, if so. `name` starts the message. */
export function findSizeFault(bytes: number, name: string): Fault | undefined {
  if (bytes <= PAYLOAD_LIMIT) return undefined
  const advice = 'Keep large values outside the state and pass references, and give a wide map a concurrency.'
  const message = `${name} takes ${bytes} bytes; a payload on Temporal may take ${PAYLOAD_LIMIT}. ${advice}`
  return { code: 'LIMIT_EXCEEDED', message }
}
