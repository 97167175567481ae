// A workflow as data, complete enough for another process to load it.
import * as E from 'fp-ts/lib/Either.js'
import type { DialectName } from '../api/dialects.js'
import { load, type LoadOptions } from '../api/load.js'
import type { Program } from '../machine/model/graph.js'
import type { Finding } from '../value/finding.js'
import { isList, setOwn } from '../value/json.js'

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
}

/** JSON as it is now. It is stored only after a wait, in which its owner may change it. */
export const snapshot = <A>(value: A): A => JSON.parse(JSON.stringify(value)) as A

/** Loads a document, and notes which of the children on offer it reads. */
export function define(workflow: unknown, options: LoadOptions): E.Either<Finding[], Defined> {
  const workflows: Record<string, unknown> = {}
  const watched = {}
  for (const [id, child] of Object.entries(options.workflows ?? {}))
    Object.defineProperty(watched, id, { enumerable: true, get: () => (setOwn(workflows, id, child), child) })
  const program = load(workflow, { ...options, workflows: watched })
  if (E.isLeft(program)) return program
  const functions = isList(options.functions) ? options.functions.filter((name) => typeof name === 'string') : undefined
  const definition = snapshot({ dialect: program.right.dialect, workflow, workflows, functions })
  return E.right({ program: program.right, definition })
}

export const loadDefinition = (
  { dialect, workflow, workflows, functions }: Definition,
  { predicates, filters, nodes }: HostCode,
): E.Either<Finding[], Program> =>
  load(workflow, { dialect: dialect as DialectName | undefined, workflows, functions, predicates, filters, nodes })
