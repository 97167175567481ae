import { readAtStep } from '../../host/journal/read-at-step.js'
import { runAnswer } from '../../conformance/reports.js'
import type { RunEvent } from '../../machine/model/event.js'
import { quote } from '../../value/json.js'
import { makeResumeHints } from '../output/resume-hints.js'
import { defineCommand, EXIT, misuse } from '../command.js'
import { reportOutcome, sayState } from '../output/outcome.js'
import { createRunReport } from '../output/run-report.js'
import { sayJson } from '../output/terminal.js'
import { tracer } from '../output/trace.js'
import { withUserCode } from '../input/user-code.js'
import { PREVIOUS_FLAG, readHostCode, STORED_RUN_FLAGS, withStores } from '../input/stored-run.js'

export default defineCommand({
  operands: 'JOURNAL',
  flags: {
    to: { value: 'STEP', help: 'stop after this step of the main workflow' },
    ...STORED_RUN_FLAGS,
    ...PREVIOUS_FLAG,
  },
  run: ([journal = ''], flags) =>
    withUserCode(flags, async () => {
      const { to, json } = flags
      if (to !== undefined && !/^\d+$/.test(to)) misuse(`--to takes the number of a step; found ${quote(to)}.`)
      const { watcher, sum } = createRunReport()
      const trace = json ? undefined : tracer()
      const onEvent = (event: RunEvent): void => (watcher.onEvent?.(event), trace?.(event))
      const config = await readHostCode(flags)
      const { run, wakeAt } = await withStores(flags, (open) =>
        readAtStep(open(journal), config, { ...watcher, onEvent }, Number(to ?? Infinity)),
      )
      const simulation = sum(run)
      return () => {
        if (run.status !== 'running')
          return reportOutcome(simulation, json, { wakeAt }, makeResumeHints({ journal, flags, wakeAt }))
        if (json) sayJson({ ...runAnswer(simulation), status: run.status, pending: run.pending })
        else sayState(`Stopped after step ${Number(to)}.`, simulation.state ?? {})
        return EXIT.done
      }
    }),
})
