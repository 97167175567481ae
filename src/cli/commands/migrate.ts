import { migrateRun } from '../../host/operations/migrate-run.js'
import { quote } from '../../value/json.js'
import { defineCommand, EXIT, JSON_FLAG, misuse } from '../command.js'
import { readFields } from '../input/run-input.js'
import { DB_FLAG, PREVIOUS_FLAG, readHostCode, withStores } from '../input/stored-run.js'
import { withUserCode } from '../input/user-code.js'
import { isNative, readWorkflow, WORKFLOW_FLAGS } from '../input/workflow.js'
import { named, printError, say, sayJson } from '../output/terminal.js'

function readRenames(flag: string, pairs: readonly string[] = []): [string, string][] {
  const renames = pairs.map((pair): [string, string] => {
    const [, from = '', to = ''] =
      /^([^=]+)=(.*)$/s.exec(pair) ?? misuse(`${flag} takes OLD=NEW; found ${quote(pair)}.`)
    return [from, to]
  })
  if (new Map(renames).size < renames.length) misuse(`${flag} renames one name twice.`)
  return renames
}

export default defineCommand({
  operands: 'JOURNAL FILE',
  flags: {
    'rename-node': { value: 'OLD=NEW', repeats: true, help: 'a node that has a new id' },
    'rename-field': { value: 'OLD=NEW', repeats: true, help: 'a field that has a new name; OLD= drops its value' },
    fill: { value: 'JSON', help: 'values for fields that would be read unset, or @FILE' },
    'dry-run': { help: 'only tell what would happen' },
    ...DB_FLAG,
    ...WORKFLOW_FLAGS,
    ...PREVIOUS_FLAG,
    ...JSON_FLAG,
  },
  run: ([journal = '', file = ''], flags) =>
    withUserCode(flags, async () => {
      const workflow = await readWorkflow(file, flags)
      const { dialect, workflows, functions } = workflow.options
      const rename = {
        nodes: Object.fromEntries(readRenames('--rename-node', flags['rename-node'])),
        fields: Object.fromEntries(
          readRenames('--rename-field', flags['rename-field']).map(([from, to]) => [from, to || null]),
        ),
      }
      const fill = flags.fill === undefined ? undefined : await readFields('--fill', flags.fill, isNative(workflow))
      const options = {
        ...(await readHostCode(flags)),
        dialect,
        workflows,
        functions,
        rename,
        fill,
        dryRun: flags['dry-run'],
      }
      const { run, wakeAt, warnings } = await withStores(flags, (open) =>
        migrateRun(open(journal), workflow.main.value, options),
      )
      const { runId, status, pending } = run
      return () => {
        if (flags.json) sayJson({ runId, status, pending, wakeAt, warnings })
        else {
          for (const { code, message } of warnings) printError(`Warning: ${code}: ${message}`)
          say(`The run ${named(runId)} ${options.dryRun ? 'can be' : 'is'} migrated. Its status is ${status}.`)
        }
        return EXIT.done
      }
    }),
})
