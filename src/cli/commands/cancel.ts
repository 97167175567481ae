import { cancelRun } from '../../host/operations/cancel-run.js'
import { defineCommand, EXIT } from '../command.js'
import { readHostCode, STORED_RUN_FLAGS, withStores } from '../input/stored-run.js'
import { withUserCode } from '../input/user-code.js'
import { named, say, sayJson } from '../output/terminal.js'

export default defineCommand({
  operands: 'JOURNAL',
  flags: { reason: { value: 'TEXT', help: "goes into the fault's message" }, ...STORED_RUN_FLAGS },
  run: ([journal = ''], flags) =>
    withUserCode(flags, async () => {
      const options = { ...(await readHostCode(flags)), reason: flags.reason }
      const { runId, status, fault } = (await withStores(flags, (open) => cancelRun(open(journal), options))).run
      return () => {
        if (flags.json) sayJson({ runId, status, fault })
        else say(`The run ${named(runId)} is cancelled.`)
        return EXIT.done
      }
    }),
})
