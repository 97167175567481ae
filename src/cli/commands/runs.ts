import type { RunInfo } from '../../host/database/runs-types.js'
import type { Status } from '../../machine/model/run.js'
import { defineCommand } from '../command.js'
import { PAGE_FLAGS, readPageFlags, reportPage } from '../input/page-flags.js'
import { withDatabase } from '../input/stored-run.js'
import { named } from '../output/terminal.js'

/** The index has the fingerprint of a document that has no `name`. */
const formatWorkflow = (name: string): string =>
  /^[\da-f]{32}$/.test(name) ? `unnamed workflow ${name}` : `workflow ${named(name)}`

const formatRun = ({ runId, workflow, status, fault, updatedAt }: RunInfo): string =>
  `${new Date(updatedAt).toISOString()}  run ${named(runId)}  ${formatWorkflow(workflow)}  ${status}${fault ? ` (${named(fault)})` : ''}`

export default defineCommand({
  operands: '',
  flags: {
    ...PAGE_FLAGS,
    status: { value: 'STATUS', help: 'only runs that are running, waiting, done or failed' },
    due: { help: 'only runs that are due, or were abandoned' },
  },
  async run(_, flags) {
    const options = { ...readPageFlags(flags), status: flags.status as Status | undefined }
    return reportPage(
      await withDatabase(flags, ({ due, list }) => (flags.due ? due : list)(options)),
      flags.json,
      formatRun,
    )
  },
})
