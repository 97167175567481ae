import * as E from 'fp-ts/lib/Either.js'
import type { Executor, Outcome, Result, Snapshot } from '../../machine/model/executor.js'

/** An executor whose every outcome, from whichever of its functions, passes through `change`. */
export function mapOutcomes<X extends Executor>(inner: X, change: (outcome: Outcome, snapshot: Snapshot) => Result): X {
  const { run, receive, recover, children } = inner
  const changed = (result: Result, snapshot: Snapshot): Result =>
    E.isLeft(result) ? result : change(result.right, snapshot)
  const outer: Executor = {
    run: (snapshot) => changed(run(snapshot), snapshot),
    receive:
      receive && ((snapshot, answer, request, memory) => changed(receive(snapshot, answer, request, memory), snapshot)),
    recover: recover && ((snapshot, failure, memory) => changed(recover(snapshot, failure, memory), snapshot)),
    children: children && {
      ...children,
      gather: (snapshot, results, memory) => changed(children.gather(snapshot, results, memory), snapshot),
    },
  }
  return { ...inner, ...outer }
}

/** The kinds of request of an executor that a wrapper adds one to. Unknown stays unknown. */
export const alsoAsking = ({ asks, receive }: Executor, kind: string): readonly string[] | undefined =>
  receive && !asks ? undefined : [...(asks ?? []), kind]
