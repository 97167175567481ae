// What a command is, and how it reads its arguments.
import { parseArgs } from 'node:util'
import { Unreadable } from '../source/unreadable.js'
import { getOwn, quote } from '../value/json.js'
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
  /** The operands as the help shows them, such as `FILE`, `[FILE]` or `FILE…`. Their form says how many there may be. */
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
  if (operands.length === 0 && form !== '' && !form.startsWith('[')) misuse(`${form} is missing.`)
  const extra = form.includes('…') ? undefined : operands[form === '' ? 0 : 1]
  if (extra !== undefined) misuse(`Unexpected argument ${quote(extra)}. Put quotes around a value that has spaces.`)
}

/** Such as `- item` or `-5`: it starts with a dash, but no option is written so. */
const isDashedText = (arg: string): boolean => /^-(?!-?[a-z]|-$)/i.test(arg)

export const isHelpFlag = (arg: string): boolean => arg === '--help' || arg === '-h'

/** Whether the help is asked for, by an argument that is neither an option's value nor after `--`. */
export function asksForHelp({ flags }: Command, args: readonly string[]): boolean {
  const takesValue = (arg = ''): boolean => arg.startsWith('--') && getOwn(flags, arg.slice(2))?.value !== undefined
  const end = args.includes('--') ? args.indexOf('--') : args.length
  return args.slice(0, end).some((arg, index) => isHelpFlag(arg) && !takesValue(args[index - 1]))
}

export function readArguments(
  { operands: form, flags }: Command,
  args: readonly string[],
): { operands: string[]; given: Given<Flags> } {
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value }]) => [name, { type: value ? 'string' : 'boolean' } as const]),
  )
  // Not strict, so that a value may start with a dash, and so that the messages are ours.
  const { tokens } = parseArgs({
    args: args.map((arg) => (isDashedText(arg) ? '' : arg)),
    options,
    strict: false,
    allowPositionals: true,
    tokens: true,
  })
  const given = new Map<string, string | boolean | string[]>()
  const operands: string[] = []
  for (const token of tokens) {
    if (token.kind === 'positional') operands.push(args[token.index] ?? '')
    if (token.kind !== 'option') continue
    const { name, rawName } = token
    const value = token.inlineValue === false ? args[token.index + 1] : token.value
    const flag = getOwn(flags, name)
    if (!flag)
      misuse(
        `Unknown option ${rawName}.${suggest(
          rawName,
          Object.keys(flags).map((known) => `--${known}`),
        )}`,
      )
    const isFlag = !token.inlineValue && value?.startsWith('--') && Object.hasOwn(flags, value.slice(2))
    if (flag.value && (value === undefined || isFlag)) misuse(`${rawName} needs a value: ${rawName} ${flag.value}.`)
    if (!flag.value && value !== undefined) misuse(`${rawName} takes no value.`)
    if (flag.value && !flag.repeats && given.has(name)) misuse(`${rawName} is given twice.`)
    given.set(name, flag.repeats ? [...((given.get(name) ?? []) as string[]), value ?? ''] : (value ?? true))
  }
  checkOperands(form, operands)
  return { operands, given: Object.fromEntries(given) as Given<Flags> }
}
