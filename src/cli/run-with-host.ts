// What `run` and `resume` share once a run has a journal or touches the outside.
import * as E from 'fp-ts/lib/Either.js'
import { refusal } from '../explore/simulate.js'
import { define, pickHostCode } from '../host/definition.js'
import type { Driven } from '../host/observer.js'
import type { Store } from '../host/stores/store.js'
import type { DriveOptions } from '../host/options.js'
import { maskError } from '../host/secrets.js'
import { createRun, type Naming } from '../host/first-run.js'
import { driveNew, type Extras } from '../host/session.js'
import type { Answer } from '../machine/model/executor.js'
import type { Finding } from '../value/finding.js'
import { makeResumeHints } from './output/resume-hints.js'
import { type Given, type JSON_FLAG, misuse } from './command.js'
import { interruptible } from './interrupt.js'
import { reportOutcome } from './output/outcome.js'
import { openOutside } from './open-handlers.js'
import { createProgress } from './output/progress.js'
import { type DRIVE_FLAGS, touchesOutside } from './input/live-flags.js'
import { createRunReport } from './output/run-report.js'
import { printError } from './output/terminal.js'
import { type DB_FLAG, withStores } from './input/stored-run.js'
import type { Report } from './input/user-code.js'
import type { Workflow } from './input/workflow.js'

export interface Setup {
  readonly flags: Given<typeof DRIVE_FLAGS & typeof DB_FLAG & typeof JSON_FLAG>
  readonly config: object
  /** A file, or with `--db` a run id. */
  readonly journal: string | undefined
  readonly script: ReadonlyMap<string, readonly Answer[]>
}

const REHEARSED = 'Note: timers passed at once. They are real with --live, or with a --config that has handlers.'

export async function driveWithHost(
  { flags, config, journal, script }: Setup,
  go: (options: DriveOptions, extras: Extras) => Promise<Driven>,
): Promise<Report> {
  const dry = !touchesOutside(config, flags)
  // The JSON report and scripted answers count from the run's start.
  const replaysAll = flags.json || script.size > 0
  const { secrets, close, ...options } = await openOutside(config, flags)
  const { watcher, deal, sum, skippedTime } = createRunReport(script)
  const { onEvent, consult, end, ...progress } = createProgress(flags.json)
  const onChunk = flags.json ? undefined : progress.onChunk
  function onStray(thrown: unknown): void {
    const { message } = maskError(thrown instanceof Error ? (thrown.stack ?? thrown) : thrown, secrets)
    printError(
      `Stopping, since nothing caught this error. Does a handler leave work that it does not await?\n${message}`,
    )
  }
  return interruptible(onStray, async (signal) => {
    try {
      const { run, wakeAt } = await go(
        { ...options, signal, onEvent, onChunk },
        { watcher, deal, consult, dry, replaysAll },
      )
      if (dry && skippedTime() && script.size === 0 && !flags.json) printError(REHEARSED)
      const advice = makeResumeHints({ journal, flags, stopped: signal.aborted, wakeAt })
      return () => reportOutcome(sum(run), flags.json, { wakeAt, runId: flags.db && run.runId }, advice)
    } finally {
      await end()
      // The run's result stands, however the connections end.
      await close().catch(() => undefined)
    }
  })
}

export async function startWithHost(
  workflow: Workflow,
  input: object,
  setup: Setup,
  naming: Naming,
): Promise<E.Either<Finding[], Report>> {
  const { journal, flags } = setup
  if (journal === '' || journal === '-') misuse('--journal takes the name of a file.')
  if (journal !== undefined && flags.db !== undefined) misuse('Give --journal or --db, not both.')
  const defined = define(workflow.main.value, workflow.options)
  if (E.isLeft(defined)) return defined
  const first = createRun(defined.right.program, { input }, naming)
  if (E.isLeft(first)) return E.right(() => reportOutcome(refusal(first.left), flags.json))
  const name = flags.db === undefined ? journal : first.right.runId
  const start = (store?: Store): Promise<Report> =>
    driveWithHost({ ...setup, journal: name }, (options, extras) =>
      driveNew(defined.right, { input }, first.right, { ...pickHostCode(workflow.options), ...options, store }, extras),
    )
  return E.right(
    await (name === undefined ? start() : withStores({ ...flags, create: true }, (open) => start(open(name)))),
  )
}
