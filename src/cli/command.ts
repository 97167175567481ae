// What a command is, and how it reads its arguments.
import { Command as Parser, CommanderError } from 'commander'
import { Unreadable } from '../source/unreadable.js'
import { quote } from '../value/json.js'
import { suggest } from '../value/suggest.js'

export const EXIT = { done: 0, failed: 1, unreadable: 2, waiting: 3 } as const

export interface Flag {
  /** What its value is called in the help. A flag without one is a switch. */
  readonly value?: string
  readonly repeats?: true
  readonly help: string
}

export type Flags = Readonly<Record<string, Flag>>

export type Given<F extends Flags> = {
  readonly [K in keyof F]?: F[K] extends { repeats: true }
    ? readonly string[]
    : F[K] extends { value: string }
      ? string
      : boolean
}

export interface Command<F extends Flags = Flags> {
  /** The operands as the help shows them, such as `FILE`, `[FILE]`, `FILE…` or `JOURNAL FILE`. Their form says how many there may be. */
  readonly operands: string
  readonly flags: F
  /** Gives the exit status. */
  readonly run: (operands: readonly string[], flags: Given<F>) => Promise<number>
}

export const defineCommand = <const F extends Flags>(command: Command<F>): Command => command as unknown as Command

export const JSON_FLAG = { json: { help: 'print one JSON value and nothing else' } } as const

export function misuse(message: string): never {
  throw new Unreadable('USAGE', message)
}

function checkOperands(form: string, operands: readonly string[]): void {
  const names = form.split(' ').filter(Boolean)
  const missing = names[operands.length]
  if (missing !== undefined && !missing.startsWith('[')) misuse(`${missing} is missing.`)
  const extra = form.includes('…') ? undefined : operands[names.length]
  if (extra !== undefined) misuse(`Unexpected argument ${quote(extra)}. Put quotes around a value that has spaces.`)
}

export const isHelpFlag = (arg: string): boolean => arg === '--help' || arg === '-h'

export function createParser({ flags }: Command): Parser {
  const parser = new Parser().exitOverride().configureOutput({ outputError: () => undefined })
  for (const [name, { value, help }] of Object.entries(flags))
    parser.option(`--${name}${value ? ` <${value}>` : ''}`, help)
  return parser
}

interface Arguments {
  readonly operands: readonly string[]
  readonly unknownOptions: readonly string[]
  /** In order. An option that lacks its value has none. */
  readonly options: readonly { readonly name: string; readonly value: string | undefined }[]
}

function splitArguments(command: Command, args: readonly string[]): Arguments {
  const parser = createParser(command)
  const options: Arguments['options'][number][] = []
  for (const name of Object.keys(command.flags))
    parser.on(`option:${name}`, (value?: string) => options.push({ name, value }))
  try {
    // Commander calls all that follows an unknown dashed word unknown, but `- item` and `-{{a}}` are operands here.
    const { operands, unknown } = parser.parseOptions([...args])
    const end = unknown.includes('--') ? unknown.indexOf('--') : unknown.length
    const isOption = (arg: string, index: number): boolean => index < end && /^--?[a-z]/i.test(arg)
    const rest = unknown.filter((arg, index) => index !== end && !isOption(arg, index))
    return { operands: [...operands, ...rest], unknownOptions: unknown.filter(isOption), options }
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error
    // Its one error here: the last argument is an option that needs a value.
    const before = splitArguments(command, args.slice(0, -1))
    return { ...before, options: [...before.options, { name: args.at(-1)?.slice(2) ?? '', value: undefined }] }
  }
}

/** Whether the help is asked for, by an argument that is neither an option's value nor after `--`. */
export const asksForHelp = (command: Command, args: readonly string[]): boolean =>
  splitArguments(command, args).unknownOptions.some(isHelpFlag)

export function readArguments(
  command: Command,
  args: readonly string[],
): { operands: readonly string[]; given: Given<Flags> } {
  const { operands, unknownOptions, options } = splitArguments(command, args)
  const known = Object.keys(command.flags).map((name) => `--${name}`)
  const [unknown] = unknownOptions[0]?.split('=') ?? []
  if (unknown)
    misuse(
      known.includes(unknown) ? `${unknown} takes no value.` : `Unknown option ${unknown}.${suggest(unknown, known)}`,
    )
  const given = new Map<string, string | boolean | string[]>()
  for (const { name, value } of options) {
    const { value: valueName, repeats } = command.flags[name] ?? {}
    const isNextOption = value !== undefined && known.includes(value) && !args.includes(`--${name}=${value}`)
    if (valueName && (value === undefined || isNextOption)) misuse(`--${name} needs a value: --${name} ${valueName}.`)
    if (valueName && !repeats && given.has(name)) misuse(`--${name} is given twice.`)
    given.set(name, repeats ? [...((given.get(name) ?? []) as string[]), value ?? ''] : (value ?? true))
  }
  checkOperands(command.operands, operands)
  return { operands, given: Object.fromEntries(given) as Given<Flags> }
}
