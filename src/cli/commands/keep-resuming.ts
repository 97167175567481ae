import { type HostCode, pickHostCode } from '../../host/definition.js'
import { messageOf } from '../../value/fault.js'
import { defineCommand, EXIT, type Given, misuse } from '../command.js'
import { type Config, DRIVE_FLAGS, findConfigNotes, touchesOutside } from '../input/live-flags.js'
import { PAGE_FLAGS } from '../input/page-flags.js'
import { withDatabase } from '../input/stored-run.js'
import { withUserCode } from '../input/user-code.js'
import { readConfig } from '../input/workflow.js'
import { interruptible } from '../interrupt.js'
import { openOutside } from '../open-handlers.js'
import { named, printError, say } from '../output/terminal.js'
import type { Observer } from '../../host/observer.js'
import { maskError } from '../../host/secrets.js'

const FLAGS = { db: PAGE_FLAGS.db, workflow: PAGE_FLAGS.workflow, ...DRIVE_FLAGS } as const

const onEnd: Observer['onEnd'] = (end) => 'run' in end && say(`${named(end.run.runId)}  ${end.run.status}`)

const onError = (error: unknown, runId: string | undefined): void =>
  printError(`${runId === undefined ? 'stepfold' : named(runId)}: ${messageOf(error)}`)

async function serve(flags: Given<typeof FLAGS>): Promise<number> {
  const config: HostCode & Config = await readConfig(flags.config)
  findConfigNotes(config, flags).forEach(printError)
  if (!touchesOutside(config, flags)) misuse('The runs need handlers: give --config or --live.')
  const { secrets, close, ...options } = await openOutside(config, flags)
  let status: number = EXIT.done
  function onStray(thrown: unknown): void {
    printError(`Stopping, since nothing caught this error: ${maskError(thrown, secrets).message}`)
    status = EXIT.failed
  }
  await withDatabase(
    flags,
    async (runs) => {
      // A wrong address is refused now. Later outages are waited out.
      await runs.list({ limit: 1 })
      await interruptible(onStray, (signal) => {
        say('Resuming runs as they fall due. Ctrl-C stops.')
        return runs.keepResuming({ signal, workflow: flags.workflow, onError })
      })
    },
    { ...pickHostCode(config), ...options, onEnd },
  ).finally(() => close().catch(() => undefined))
  return status
}

export default defineCommand({
  operands: '',
  flags: FLAGS,
  run: (_, flags) => withUserCode(flags, () => serve(flags).then((status) => () => status)),
})
