import { summariseRequest } from '../../explore/script.js'
import type { Question } from '../../host/database/runs-types.js'
import { defineCommand } from '../command.js'
import { PAGE_FLAGS, readPageFlags, reportPage } from '../input/page-flags.js'
import { withDatabase } from '../input/stored-run.js'
import { brief, named } from '../output/terminal.js'

function formatQuestion(question: Question): string {
  const { runId, node, kind, deadline } = question
  const until = deadline === undefined ? '' : ` until ${new Date(deadline).toISOString()}`
  return `${named(runId)}  ${named(node)} (${named(kind)}): ${brief(summariseRequest(question), 400)}${until}`
}

export default defineCommand({
  operands: '',
  flags: PAGE_FLAGS,
  run: async (_, flags) =>
    reportPage(await withDatabase(flags, ({ inbox }) => inbox(readPageFlags(flags))), flags.json, formatQuestion),
})
