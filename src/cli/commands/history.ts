import { type HistoryEvent, readHistory } from '../../host/operations/history.js'
import { defineCommand, EXIT } from '../command.js'
import { PREVIOUS_FLAG, readHostCode, STORED_RUN_FLAGS, withStores } from '../input/stored-run.js'
import { withUserCode } from '../input/user-code.js'
import { brief, named, say, sayJson } from '../output/terminal.js'
import { formatEvent } from '../output/trace.js'

function describeEvent(event: HistoryEvent): string {
  switch (event.type) {
    case 'start':
      return `started as ${named(event.runId)} with ${brief(event.input)}`
    case 'answer':
      return `${named(event.request.node)} ${'ok' in event.answer ? `gets ${brief(event.answer.ok)}` : `gets the failure ${brief(event.answer.fail)}`}`
    case 'reopen':
      return 'reopened'
    case 'cancel':
      return 'cancelled'
    case 'migrate':
      return `migrated with ${brief(event.changes)}`
    case 'fork':
      return `forked from ${named(event.from)}`
    case 'end':
      return event.fault ? `failed: ${named(event.fault.code)} ${brief(event.fault.message)}` : 'done'
    default:
      return (
        formatEvent(event)
          .map((line) => line.trim())
          .join('; ') || event.type
      )
  }
}

export default defineCommand({
  operands: 'JOURNAL',
  flags: { ...STORED_RUN_FLAGS, ...PREVIOUS_FLAG },
  run: ([journal = ''], flags) =>
    withUserCode(flags, async () => {
      const code = await readHostCode(flags)
      const events = await withStores(flags, (open) => readHistory(open(journal), code))
      const width = String(events.length).length
      return () => {
        if (flags.json) sayJson({ events })
        else
          for (const event of events)
            say(`${String(event.number).padStart(width)}  ${new Date(event.at).toISOString()}  ${describeEvent(event)}`)
        return EXIT.done
      }
    }),
})
