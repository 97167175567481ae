// A workflow as data, complete enough for another process to load it.
import * as E from 'fp-ts/lib/Either.js'
import type { DialectName } from '../api/dialects.js'
import { load, type LoadOptions } from '../api/load.js'
import type { Program } from '../machine/graph.js'
import type { Finding } from '../value/finding.js'
import { put } from '../value/json.js'

export interface Definition {
  readonly dialect?: string
  readonly workflow: unknown
  /** The children that it calls, by id. */
  readonly workflows?: Readonly<Record<string, unknown>>
}

/** The options of `load` that are functions, and so cannot be stored. */
export type OwnCode = Pick<LoadOptions, 'predicates' | 'filters' | 'nodes'>

export interface Defined {
  readonly program: Program
  readonly definition: Definition
}

/** Loads a document, and notes which of the children on offer it reads. */
export function define(workflow: unknown, options: LoadOptions): E.Either<Finding[], Defined> {
  const workflows: Record<string, unknown> = {}
  const watched = {}
  for (const [id, child] of Object.entries(options.workflows ?? {}))
    Object.defineProperty(watched, id, { enumerable: true, get: () => (put(workflows, id, child), child) })
  const program = load(workflow, { ...options, workflows: watched })
  if (E.isLeft(program)) return program
  return E.right({ program: program.right, definition: { dialect: program.right.dialect, workflow, workflows } })
}

export const loadDefinition = (
  { dialect, workflow, workflows }: Definition,
  { predicates, filters, nodes }: OwnCode,
): E.Either<Finding[], Program> =>
  load(workflow, { dialect: dialect as DialectName | undefined, workflows, predicates, filters, nodes })
