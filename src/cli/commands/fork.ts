import { forkRun } from '../../host/operations/fork-run.js'
import { quote } from '../../value/json.js'
import { defineCommand, EXIT, misuse } from '../command.js'
import { PREVIOUS_FLAG, readHostCode, STORED_RUN_FLAGS, withStores } from '../input/stored-run.js'
import { withUserCode } from '../input/user-code.js'
import { makeResumeHints } from '../output/resume-hints.js'
import { named, say, sayJson } from '../output/terminal.js'

export default defineCommand({
  operands: 'JOURNAL NEW_JOURNAL',
  flags: {
    event: { value: 'N', help: 'the last event of "stepfold history" to keep (default: all)' },
    ...STORED_RUN_FLAGS,
    ...PREVIOUS_FLAG,
  },
  run: ([source = '', journal = ''], flags) =>
    withUserCode(flags, async () => {
      const { event, db } = flags
      if (event !== undefined && !/^\d+$/.test(event))
        misuse(`--event takes the number of an event; found ${quote(event)}.`)
      const options = {
        ...(await readHostCode(flags)),
        event: event === undefined ? undefined : Number(event),
        runId: db && journal,
      }
      const { run, wakeAt } = await withStores(flags, (open) => forkRun(open(source), open(journal), options))
      const { runId, status, pending } = run
      return () => {
        if (flags.json) sayJson({ runId, status, pending, wakeAt })
        else {
          say(`Forked as the run ${named(runId)}, whose status is ${status}.`)
          if (status !== 'done') makeResumeHints({ journal, flags, wakeAt })(run).forEach((line) => say(line))
        }
        return EXIT.done
      }
    }),
})
