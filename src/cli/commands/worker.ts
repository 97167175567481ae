import { resolve } from 'node:path'
import type { NativeConnectionOptions } from '@temporalio/worker'
import type { LoadOptions } from '../../api/load.js'
import { DEFAULT_CONCURRENCY } from '../../host/options.js'
import { importPeer } from '../../host/optional-import.js'
import { DEFAULT_TASK_QUEUE } from '../../host/temporal/protocol.js'
import { createWorker, PEERS } from '../../host/temporal/worker.js'
import { Unreadable } from '../../source/unreadable.js'
import { messageOf } from '../../value/fault.js'
import { defineCommand, EXIT, type Given } from '../command.js'
import { readText } from '../input/files.js'
import { openOutside } from '../open-handlers.js'
import { type Config, findConfigNotes, OUTSIDE_FLAGS, touchesOutside } from '../input/live-flags.js'
import { named, say } from '../output/terminal.js'
import { withUserCode } from '../input/user-code.js'
import { readConfig } from '../input/workflow.js'

const FLAGS = {
  address: { value: 'HOST:PORT', help: 'the Temporal server (default: TEMPORAL_ADDRESS, or localhost:7233)' },
  namespace: { value: 'NAME', help: 'default: TEMPORAL_NAMESPACE, or default' },
  'task-queue': { value: 'NAME', help: `default: ${DEFAULT_TASK_QUEUE}` },
  workflows: { value: 'FILE', help: 'a module that exports the workflow, with your predicates, filters and nodes' },
  ...OUTSIDE_FLAGS,
} as const

const refusing =
  (code: string, explain = (message: string) => message) =>
  (thrown: unknown): never => {
    throw new Unreadable(code, explain(messageOf(thrown)))
  }

async function serve(flags: Given<typeof FLAGS>): Promise<void> {
  const { env } = process
  const config: LoadOptions & Config & { readonly temporal?: NativeConnectionOptions } = await readConfig(flags.config)
  const { temporal } = config
  const address = flags.address ?? temporal?.address ?? env['TEMPORAL_ADDRESS'] ?? 'localhost:7233'
  const { namespace = env['TEMPORAL_NAMESPACE'] ?? 'default', 'task-queue': taskQueue = DEFAULT_TASK_QUEUE } = flags
  findConfigNotes(config, flags).forEach((note) => say(note))
  if (!touchesOutside(config, flags)) say('Note: without handlers or --live, every request waits for an update.')
  if (flags.workflows !== undefined) await readText(flags.workflows)
  else if (config.predicates ?? config.filters ?? config.nodes)
    say("Note: predicates, filters and nodes run in Temporal's sandbox. Give them with --workflows (docs/temporal.md).")
  // Before the connection, so that a wrong config is found without a server. Nothing is opened until it is used.
  const { handlers, concurrency, close } = await openOutside(config, flags)

  const sdk = await importPeer(() => import('@temporalio/worker'), ...PEERS).catch(refusing('PEER_MISSING'))
  sdk.Runtime.install({ logger: new sdk.DefaultLogger('WARN') })
  const connection = await sdk.NativeConnection.connect({
    apiKey: env['TEMPORAL_API_KEY'],
    ...temporal,
    address,
  }).catch(
    refusing(
      'TEMPORAL_UNREACHABLE',
      (reason) =>
        `Cannot reach Temporal at ${address}. Start it ("temporal server start-dev"), or give --address.\n${reason}`,
    ),
  )
  try {
    const worker = await createWorker({
      connection,
      namespace,
      taskQueue,
      handlers,
      maxConcurrentActivityTaskExecutions: concurrency ?? DEFAULT_CONCURRENCY,
      workflowsPath: flags.workflows === undefined ? undefined : resolve(flags.workflows),
    })
    const running = worker.run()
    say(`Working on the task queue ${named(taskQueue)} at ${address}. Ctrl-C stops.`)
    await running
  } finally {
    await Promise.allSettled([close(), connection.close()])
  }
}

export default defineCommand({
  operands: '',
  flags: FLAGS,
  run: (_, flags) => withUserCode(flags, () => serve(flags).then(() => () => EXIT.done)),
})
