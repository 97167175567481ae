#!/usr/bin/env node
import { readFileSync } from 'node:fs'
import { Unreadable } from '../source/unreadable.js'
import { faultOf } from '../value/fault.js'
import { own, quote } from '../value/json.js'
import { suggest } from '../value/suggest.js'
import { asksForHelp, type Command, EXIT, isHelpFlag, misuse, readArguments } from './command.js'
import { complain, say, sayJson } from './terminal.js'

/** Each is a module of ./commands, loaded only when it is run. */
const COMMANDS: Readonly<Record<string, string>> = {
  run: 'run a workflow',
  resume: 'go on with a run from its journal',
  replay: 'show a journalled run again, asking nothing',
  check: "find a workflow's faults without running it",
  explore: 'find the routes through a workflow, each with an input and answers that take it',
  graph: 'draw a workflow as a Mermaid diagram',
  render: 'render a template',
  play: 'serve the playground on the loopback address',
  worker: 'start a Temporal worker',
  test: 'run conformance cases against this interpreter or another',
  fuzz: 'compare another runtime with this one on generated cases',
  adapter: 'answer conformance cases, one a line, from standard input',
}

function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([name]) => name.length))
  return rows.map(([name, help]) => `  ${name.padEnd(width)}  ${help}`).join('\n')
}

const OVERVIEW = `Usage: stepfold COMMAND [options]

${table(Object.entries(COMMANDS))}

"stepfold COMMAND --help" lists a command's options. Files are JSON, or YAML by their ending.
Exit status: 0 done or valid, 1 failed or invalid, 2 unreadable arguments or file, 3 waiting.`

function helpOf(name: string, { operands, flags }: Command): string {
  const rows = Object.entries(flags).map(
    ([flag, { value, help }]) => [`--${flag}${value ? ` ${value}` : ''}`, help] as const,
  )
  return `stepfold ${name}: ${COMMANDS[name]}\n\nUsage: stepfold ${name} ${operands}${rows.length > 0 ? ` [options]\n\n${table(rows)}` : ''}`
}

const version = (): string =>
  (JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')) as { version: string }).version

function answering(text: string): number {
  say(text)
  return EXIT.done
}

async function main([name, ...args]: readonly string[]): Promise<number> {
  if (name === undefined) return misuse(`A command is missing.\n\n${OVERVIEW}`)
  if (name === 'help' && args[0] !== undefined) return main([args[0], '--help'])
  if (name === 'help' || isHelpFlag(name)) return answering(OVERVIEW)
  if (name === '--version' || name === '-v') return answering(version())
  if (!own(COMMANDS, name)) return misuse(`Unknown command ${quote(name)}.${suggest(name, Object.keys(COMMANDS))}`)
  const { default: command } = (await import(`./commands/${name}.js`)) as { readonly default: Command }
  if (asksForHelp(command, args)) return answering(helpOf(name, command))
  const { operands, given } = readArguments(command, args)
  return command.run(operands, given)
}

function report(thrown: unknown, json: boolean): number {
  const { code, message } = thrown instanceof Unreadable ? thrown : faultOf(thrown, 'INTERNAL')
  if (json) sayJson({ error: code, message })
  complain(`stepfold: ${code}: ${message}`)
  return thrown instanceof Unreadable ? EXIT.unreadable : EXIT.failed
}

// A reader that has seen enough, such as `head`, closes the pipe. A command that is cut off so must not seem done.
const CUT_OFF = 141
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? (process.exitCode ?? CUT_OFF) : EXIT.failed),
)

const args = process.argv.slice(2)
process.exitCode = await main(args).catch((thrown: unknown) => report(thrown, args.includes('--json')))
