// The workflow that a command is given, with its children and the user's own code.
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import * as E from 'fp-ts/lib/Either.js'
import { type DialectName, dialectNamed, recognise } from '../../api/dialects.js'
import type { LoadOptions } from '../../api/load.js'
import type { Sources } from '../../source/locate.js'
import type { Source } from '../../source/source.js'
import { Unreadable } from '../../source/unreadable.js'
import { messageOf } from '../../value/fault.js'
import { isObject, type Json, quote } from '../../value/json.js'
import { type Given, misuse } from '../command.js'
import { readSource } from './files.js'

export const DIALECT_FLAG = {
  dialect: { value: 'NAME', help: 'native, neuron, neuron-flat or superstep' },
} as const

export const CONFIG_FLAG = {
  config: { value: 'FILE', help: 'an ES module whose default export holds the options of load' },
} as const

export const WORKFLOW_FLAGS = {
  ...DIALECT_FLAG,
  with: { value: 'ID=FILE', repeats: true, help: 'a child workflow' },
  ...CONFIG_FLAG,
} as const

export interface Workflow extends Sources {
  /** All of the config module's export, with the flags laid over it. */
  readonly options: LoadOptions
}

export const isNative = ({ options, main }: Workflow): boolean =>
  (options.dialect ?? E.getOrElse(() => '')(recognise(main.value as Json))) === 'native'

export function readDialect(name: string | undefined): DialectName | undefined {
  const dialect = name === undefined ? undefined : dialectNamed(name)
  return dialect && E.isLeft(dialect) ? misuse(dialect.left.message) : (name as DialectName | undefined)
}

export async function readConfig(file: string | undefined): Promise<LoadOptions> {
  if (file === undefined) return {}
  const module = (await import(pathToFileURL(resolve(file)).href).catch((thrown: unknown) => {
    throw new Unreadable('FILE_UNREADABLE', `Cannot load ${file}: ${messageOf(thrown)}`)
  })) as { readonly default?: unknown }
  if (!isObject(module.default))
    throw new Unreadable('FILE_INVALID', `${file} must have an object as its default export.`)
  return module.default
}

/** The file of each child, by id. */
export function childFiles(pairs: readonly string[]): Map<string, string> {
  const files = new Map<string, string>()
  for (const pair of pairs) {
    const [, id, file] = /^([^=]+)=(.+)$/s.exec(pair) ?? []
    if (id === undefined || file === undefined) misuse(`--with takes ID=FILE; found ${quote(pair)}.`)
    if (files.has(id)) misuse(`--with gives ${quote(id)} twice.`)
    files.set(id, file)
  }
  return files
}

async function readChildren(pairs: readonly string[]): Promise<Map<string, Source>> {
  const children = new Map<string, Source>()
  for (const [id, file] of childFiles(pairs)) children.set(id, await readSource(file))
  return children
}

export async function readWorkflow(file: string, flags: Given<typeof WORKFLOW_FLAGS>): Promise<Workflow> {
  const dialect = readDialect(flags.dialect)
  const main = await readSource(file)
  const children = await readChildren(flags.with ?? [])
  const config = await readConfig(flags.config)
  const workflows = { ...config.workflows, ...Object.fromEntries([...children].map(([id, { value }]) => [id, value])) }
  return { main, children, options: { ...config, dialect: dialect ?? config.dialect, workflows } }
}
