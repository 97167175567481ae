#!/usr/bin/env node
import { Command as Parser } from 'commander'
import { packageVersion } from '../host/package-files.js'
import { Unreadable } from '../source/unreadable.js'
import { type Fault, messageOf } from '../value/fault.js'
import { getOwn, quote } from '../value/json.js'
import { suggest } from '../value/suggest.js'
import { asksForHelp, type Command, createParser, EXIT, isHelpFlag, misuse, readArguments } from './command.js'
import { OutputTooLarge, printError, say, sayJson } from './output/terminal.js'

/** Each is loaded only when it is run. */
const COMMANDS: Readonly<
  Record<string, { readonly help: string; readonly load: () => Promise<{ default: Command }> }>
> = {
  run: { help: 'run a workflow', load: () => import('./commands/run.js') },
  resume: { help: 'go on with a run from its journal', load: () => import('./commands/resume.js') },
  replay: { help: 'show a journalled run again, asking nothing', load: () => import('./commands/replay.js') },
  history: { help: "list a journalled run's events, numbered and timed", load: () => import('./commands/history.js') },
  cancel: { help: 'end a journalled run for good', load: () => import('./commands/cancel.js') },
  migrate: { help: 'move a journalled run to a changed workflow', load: () => import('./commands/migrate.js') },
  fork: { help: 'copy a journalled run up to an event, under a new id', load: () => import('./commands/fork.js') },
  runs: { help: "list a database's runs", load: () => import('./commands/runs.js') },
  inbox: { help: "list the open questions of a database's runs", load: () => import('./commands/inbox.js') },
  'keep-resuming': {
    help: "resume a database's runs as they fall due",
    load: () => import('./commands/keep-resuming.js'),
  },
  check: { help: "find a workflow's faults without running it", load: () => import('./commands/check.js') },
  explore: {
    help: 'find the routes through a workflow, each with an input and answers that take it',
    load: () => import('./commands/explore.js'),
  },
  verify: {
    help: 'show that a workflow keeps its invariants, or find a run that breaks one',
    load: () => import('./commands/verify.js'),
  },
  graph: { help: 'draw a workflow as a Mermaid diagram', load: () => import('./commands/graph.js') },
  render: { help: 'render a template', load: () => import('./commands/render.js') },
  bench: { help: 'time a template beside other engines', load: () => import('./commands/bench.js') },
  play: { help: 'serve the playground on the loopback address', load: () => import('./commands/play.js') },
  worker: { help: 'start a Temporal worker', load: () => import('./commands/worker.js') },
  test: { help: 'run conformance cases against this interpreter or another', load: () => import('./commands/test.js') },
  fuzz: { help: 'compare another runtime with this one on generated cases', load: () => import('./commands/fuzz.js') },
  adapter: {
    help: 'answer conformance cases, one a line, from standard input',
    load: () => import('./commands/adapter.js'),
  },
}

function formatOverview(): string {
  const parser = new Parser('stepfold').usage('COMMAND [options]').helpOption(false).helpCommand(false)
  for (const [name, { help }] of Object.entries(COMMANDS)) parser.command(name).description(help)
  return `${parser.helpInformation()}
"stepfold COMMAND --help" lists a command's options. Files are JSON, or YAML by their ending.
Exit status: 0 done or valid, 1 failed or invalid, 2 unreadable arguments or file, 3 waiting or undecided.`
}

const formatHelp = (name: string, help: string, command: Command): string =>
  createParser(command)
    .name(`stepfold ${name}`)
    .usage(`${command.operands} [options]`.trim())
    .description(help)
    .helpInformation()
    .trimEnd()

function sayAndSucceed(text: string): number {
  say(text)
  return EXIT.done
}

async function main([name, ...args]: readonly string[]): Promise<number> {
  if (name === undefined) return misuse(`A command is missing.\n\n${formatOverview()}`)
  if (name === 'help' && args[0] !== undefined) return main([args[0], '--help'])
  if (name === 'help' || isHelpFlag(name)) return sayAndSucceed(formatOverview())
  if (name === '--version' || name === '-v') return sayAndSucceed(packageVersion())
  const known = getOwn(COMMANDS, name)
  if (!known) return misuse(`Unknown command ${quote(name)}.${suggest(name, Object.keys(COMMANDS))}`)
  const { default: command } = await known.load()
  if (asksForHelp(command, args)) return sayAndSucceed(formatHelp(name, known.help, command))
  const { operands, given } = readArguments(command, args)
  return command.run(operands, given)
}

/** The user's mistake, if it is one. `orThrow` keeps a refusal of the core as its error's cause. */
function findRefusal(thrown: unknown): Fault | undefined {
  if (thrown instanceof Unreadable) return thrown
  if (!(thrown instanceof Error && 'code' in thrown && thrown.cause) || thrown.cause instanceof Error) return undefined
  const code = String(thrown.code)
  return { code, message: thrown.message.slice(code.length).replace(/^:? /, '') }
}

function report(thrown: unknown, json: boolean): number {
  const refusal = findRefusal(thrown)
  const isTooLarge = thrown instanceof OutputTooLarge
  const { code, message } = refusal ?? { code: isTooLarge ? 'LIMIT_EXCEEDED' : 'INTERNAL', message: messageOf(thrown) }
  if (json) sayJson({ error: code, message })
  printError(`stepfold: ${code}: ${message}`)
  return refusal ? EXIT.unreadable : EXIT.failed
}

// A reader that has seen enough, such as `head`, closes the pipe. A command that is cut off so must not seem done.
const CUT_OFF = 141
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? (process.exitCode ?? CUT_OFF) : EXIT.failed),
)

const args = process.argv.slice(2)
process.exitCode = await main(args).catch((thrown: unknown) => report(thrown, args.includes('--json')))
