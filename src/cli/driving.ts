// What `run` and `resume` share once a run has a journal or touches the outside.
import * as E from 'fp-ts/lib/Either.js'
import { refusal } from '../explore/simulate.js'
import { define } from '../host/definition.js'
import type { Driven } from '../host/driver.js'
import { fileStore } from '../host/file.js'
import type { DriveOptions } from '../host/options.js'
import { type Extras, launch, newRun } from '../host/session.js'
import type { Answer } from '../machine/executor.js'
import type { Finding } from '../value/finding.js'
import { adviceFor } from './advice.js'
import { type Given, type JSON_FLAG, misuse } from './command.js'
import { interruptible } from './interrupt.js'
import { reportOutcome } from './outcome.js'
import { openOutside, type OUTSIDE_FLAGS, touchesOutside } from './outside.js'
import { progressOf } from './progress.js'
import { recountOf } from './recount.js'
import type { Report } from './usercode.js'
import type { Workflow } from './workflow.js'

export interface Setup {
  readonly flags: Given<typeof OUTSIDE_FLAGS & typeof JSON_FLAG>
  readonly config: object
  readonly journal: string | undefined
  readonly script: ReadonlyMap<string, readonly Answer[]>
}

export async function driving(
  { flags, config, journal, script }: Setup,
  go: (options: DriveOptions, extras: Extras) => Promise<Driven>,
): Promise<Report> {
  const dry = !touchesOutside(config, flags)
  const { handlers, concurrency, close } = await openOutside(config, flags)
  const { watcher, deal, sum } = recountOf(script)
  const { onEvent, consult, end } = progressOf(flags.json)
  return interruptible(async (signal) => {
    try {
      const { run, wakeAt } = await go({ handlers, concurrency, signal, onEvent }, { watcher, deal, consult, dry })
      const advice = adviceFor({ journal, flags, stopped: signal.aborted, wakeAt })
      return () => reportOutcome(sum(run), flags.json, { wakeAt }, advice)
    } finally {
      await end()
      // The run's result stands, however the connections end.
      await close().catch(() => undefined)
    }
  })
}

export async function runDriven(workflow: Workflow, input: object, setup: Setup): Promise<E.Either<Finding[], Report>> {
  const { journal, flags } = setup
  if (journal === '' || journal === '-') misuse('--journal takes the name of a file.')
  const defined = define(workflow.main.value, workflow.options)
  if (E.isLeft(defined)) return defined
  const first = newRun(defined.right.program, input)
  if (E.isLeft(first)) return E.right(() => reportOutcome(refusal(first.left), flags.json))
  const store = journal === undefined ? undefined : fileStore(journal)
  return E.right(
    await driving(setup, (options, extras) => launch(defined.right, input, first.right, { ...options, store }, extras)),
  )
}
