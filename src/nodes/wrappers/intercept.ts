// Wrapping all of an executor's functions at once.
import * as E from 'fp-ts/lib/Either.js'
import type { Outcome, Result, Snapshot } from '../../machine/model/executor.js'
import type { Executor } from '../../machine/model/graph.js'
import { NOTHING } from '../../machine/model/run.js'
import { callExecutor, type DueTask } from '../../machine/step/execute.js'

/** An executor that has the same functions as `inner`, each of which calls `around`. That may `callExecutor(inner)`. */
export function intercept<X extends Executor>(inner: X, around: (snapshot: Snapshot, task: DueTask) => Result): X {
  const { receive, recover, children } = inner
  const outer: Executor = {
    run: (snapshot) => around(snapshot, { hook: 'run', memory: NOTHING }),
    receive:
      receive &&
      ((snapshot, answer, request, memory) => around(snapshot, { hook: 'receive', answer, request, memory })),
    recover: recover && ((snapshot, failure, memory) => around(snapshot, { hook: 'recover', failure, memory })),
    children: children && {
      ...children,
      gather: (snapshot, results, memory) => around(snapshot, { hook: 'gather', results, memory }),
    },
  }
  return { ...inner, ...outer }
}

/** An executor whose every outcome passes through `change`. */
export const mapOutcomes = <X extends Executor>(
  inner: X,
  change: (outcome: Outcome, snapshot: Snapshot, task: DueTask) => Result,
): X =>
  intercept(inner, (snapshot, task) => {
    const result = callExecutor(inner, snapshot, task)
    return E.isLeft(result) ? result : change(result.right, snapshot, task)
  })

/** The kinds of request of an executor that a wrapper adds one to. Unknown stays unknown. */
export const alsoAsking = ({ asks, receive }: Executor, kind: string): readonly string[] | undefined =>
  receive && !asks ? undefined : [...(asks ?? []), kind]
