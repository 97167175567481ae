#!/usr/bin/env node
import { packageVersion } from '../host/package-files.js'
import { Unreadable } from '../source/unreadable.js'
import { faultOf } from '../value/fault.js'
import { getOwn, quote } from '../value/json.js'
import { suggest } from '../value/suggest.js'
import { asksForHelp, type Command, EXIT, isHelpFlag, misuse, readArguments } from './command.js'
import { printError, say, sayJson } from './output/terminal.js'

/** Each is loaded only when it is run. */
const COMMANDS: Readonly<
  Record<string, { readonly help: string; readonly load: () => Promise<{ default: Command }> }>
> = {
  run: { help: 'run a workflow', load: () => import('./commands/run.js') },
  resume: { help: 'go on with a run from its journal', load: () => import('./commands/resume.js') },
  replay: { help: 'show a journalled run again, asking nothing', load: () => import('./commands/replay.js') },
  check: { help: "find a workflow's faults without running it", load: () => import('./commands/check.js') },
  explore: {
    help: 'find the routes through a workflow, each with an input and answers that take it',
    load: () => import('./commands/explore.js'),
  },
  graph: { help: 'draw a workflow as a Mermaid diagram', load: () => import('./commands/graph.js') },
  render: { help: 'render a template', load: () => import('./commands/render.js') },
  play: { help: 'serve the playground on the loopback address', load: () => import('./commands/play.js') },
  worker: { help: 'start a Temporal worker', load: () => import('./commands/worker.js') },
  test: { help: 'run conformance cases against this interpreter or another', load: () => import('./commands/test.js') },
  fuzz: { help: 'compare another runtime with this one on generated cases', load: () => import('./commands/fuzz.js') },
  adapter: {
    help: 'answer conformance cases, one a line, from standard input',
    load: () => import('./commands/adapter.js'),
  },
}

function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([name]) => name.length))
  return rows.map(([name, help]) => `  ${name.padEnd(width)}  ${help}`).join('\n')
}

const OVERVIEW = `Usage: stepfold COMMAND [options]

${table(Object.entries(COMMANDS).map(([name, { help }]) => [name, help]))}

"stepfold COMMAND --help" lists a command's options. Files are JSON, or YAML by their ending.
Exit status: 0 done or valid, 1 failed or invalid, 2 unreadable arguments or file, 3 waiting.`

function helpOf(name: string, { operands, flags }: Command): string {
  const rows = Object.entries(flags).map(
    ([flag, { value, help }]) => [`--${flag}${value ? ` ${value}` : ''}`, help] as const,
  )
  return `stepfold ${name}: ${COMMANDS[name]?.help}\n\nUsage: stepfold ${name} ${operands}${rows.length > 0 ? ` [options]\n\n${table(rows)}` : ''}`
}

function answering(text: string): number {
  say(text)
  return EXIT.done
}

async function main([name, ...args]: readonly string[]): Promise<number> {
  if (name === undefined) return misuse(`A command is missing.\n\n${OVERVIEW}`)
  if (name === 'help' && args[0] !== undefined) return main([args[0], '--help'])
  if (name === 'help' || isHelpFlag(name)) return answering(OVERVIEW)
  if (name === '--version' || name === '-v') return answering(packageVersion())
  const known = getOwn(COMMANDS, name)
  if (!known) return misuse(`Unknown command ${quote(name)}.${suggest(name, Object.keys(COMMANDS))}`)
  const { default: command } = await known.load()
  if (asksForHelp(command, args)) return answering(helpOf(name, command))
  const { operands, given } = readArguments(command, args)
  return command.run(operands, given)
}

function report(thrown: unknown, json: boolean): number {
  const { code, message } = thrown instanceof Unreadable ? thrown : faultOf(thrown, 'INTERNAL')
  if (json) sayJson({ error: code, message })
  printError(`stepfold: ${code}: ${message}`)
  return thrown instanceof Unreadable ? EXIT.unreadable : EXIT.failed
}

// A reader that has seen enough, such as `head`, closes the pipe. A command that is cut off so must not seem done.
const CUT_OFF = 141
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? (process.exitCode ?? CUT_OFF) : EXIT.failed),
)

const args = process.argv.slice(2)
process.exitCode = await main(args).catch((thrown: unknown) => report(thrown, args.includes('--json')))
