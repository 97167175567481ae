// A workflow as data, complete enough for another process to load it.
import * as E from 'fp-ts/lib/Either.js'
import type { DialectName } from '../api/dialects.js'
import { load, type LoadOptions } from '../api/load.js'
import type { Program } from '../machine/model/graph.js'
import type { Finding } from '../value/finding.js'
import { isList } from '../value/json.js'

export interface Definition {
  readonly dialect?: string
  readonly workflow: unknown
  /** The children that it calls, by id. */
  readonly workflows?: Readonly<Record<string, unknown>>
  /** The names that `load` was given as `functions`. */
  readonly functions?: readonly string[]
}

/** The options of `load` that are code, and so cannot be stored. */
export type HostCode = Pick<LoadOptions, 'predicates' | 'filters' | 'nodes'>

export interface Defined {
  readonly program: Program
  readonly definition: Definition
  /** It was loaded with predicates, filters or node types, which a deploy may change. */
  readonly hasHostCode: boolean
}

/** Each predicate, filter and node type, with its kind and name. */
export const listHostCode = (code: HostCode): (readonly [string, string, unknown])[] =>
  (['predicates', 'filters', 'nodes'] as const).flatMap((kind) =>
    Object.entries<unknown>(code[kind] ?? {}).map(([name, value]) => [kind, name, value] as const),
  )

export const usesHostCode = (code: HostCode): boolean => listHostCode(code).length > 0

export const pickHostCode = ({ predicates, filters, nodes }: HostCode): HostCode => ({ predicates, filters, nodes })

export const pickDefinition = ({ dialect, workflow, workflows, functions }: Definition): Definition => ({
  dialect,
  workflow,
  workflows,
  ...(functions && { functions }),
})

/** A copy of JSON that is stored only after a wait, in which its owner may change it. */
export const cloneJson = <A>(value: A): A => JSON.parse(JSON.stringify(value)) as A

export const isProgram = (workflow: unknown): workflow is Program =>
  typeof (workflow as Partial<Program> | null | undefined)?.graph?.schedule === 'function'

/** What a program was loaded with. The core keeps the options there without knowing their types. */
export const getLoadOptions = ({ source }: Program): LoadOptions => source

/** Loads a document, unless it is a program already. */
export function define(workflow: unknown, options: LoadOptions): E.Either<Finding[], Defined> {
  const loaded = isProgram(workflow) ? E.right(workflow) : load(workflow, options)
  if (E.isLeft(loaded)) return loaded
  const program = loaded.right
  const { dialect, source } = program
  const given = getLoadOptions(program)
  const functions = isList(given.functions) ? given.functions.filter((name) => typeof name === 'string') : undefined
  return E.right({
    program,
    definition: pickDefinition({ ...source, dialect, functions }),
    hasHostCode: usesHostCode(given),
  })
}

export const loadDefinition = (
  { dialect, workflow, workflows, functions }: Definition,
  { predicates, filters, nodes }: HostCode,
): E.Either<Finding[], Program> =>
  load(workflow, { dialect: dialect as DialectName | undefined, workflows, functions, predicates, filters, nodes })
