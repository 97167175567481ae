// Loading a document of any dialect.
import { findWarnings } from '../check/warnings.js'
import * as E from 'fp-ts/lib/Either.js'
import type { Dialect } from '../dialects/dialect.js'
import type { Program } from '../machine/model/graph.js'
import type { Finding } from '../value/finding.js'
import { type DialectName, dialectNamed, recognise } from './dialects.js'
import { type LoadResult, readDocument, type ReadOptions, type StateIn, toProgram } from './read-document.js'

export interface LoadOptions extends ReadOptions {
  /** Default: told from the document's shape. `neuron-flat` is chosen only by name. */
  readonly dialect?: DialectName
}

export const loadWithFindings = (outside: unknown, options: LoadOptions | undefined): LoadResult =>
  readDocument(outside, options, (document) =>
    E.flatMap(options?.dialect === undefined ? recognise(document) : E.right(options.dialect), (dialect) =>
      E.map(({ read }: Dialect) => ({ dialect, read, findWarnings }))(dialectNamed(dialect)),
    ),
  )

/** All that is wrong with a document, without running it. */
export const check = (document: unknown, options?: LoadOptions): Finding[] =>
  loadWithFindings(document, options).findings

/** Makes a document ready to run. It is refused, with all its findings, if any of them is an error. */
export const load = <Document>(
  document: Document,
  options?: LoadOptions,
): E.Either<Finding[], Program<StateIn<Document>>> => toProgram<Document>(loadWithFindings(document, options))
