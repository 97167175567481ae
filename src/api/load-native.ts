// Loading a native document, with no other dialect in the bundle.
import * as E from 'fp-ts/lib/Either.js'
import { native } from '../dialects/native/index.js'
import type { Program } from '../machine/model/graph.js'
import { fail } from '../value/fault.js'
import type { Finding } from '../value/finding.js'
import { isObject } from '../value/json.js'
import { type LoadResult, readDocument, type ReadOptions, type StateIn, toProgram } from './read-document.js'

export type LoadOptions = ReadOptions

const readNative = (outside: unknown, options: LoadOptions | undefined): LoadResult =>
  readDocument(outside, options, (document) =>
    !isObject(document) || native.recognises(document)
      ? E.right(['native', native])
      : fail('WORKFLOW_INVALID', 'Add "stepfold": 1. For the files of other products, use `load` from "stepfold".'),
  )

/** All that is wrong with a native document, without running it. */
export const check = (document: unknown, options?: LoadOptions): Finding[] => readNative(document, options).findings

/** Makes a native document ready to run. It is refused, with all its findings, if any of them is an error. */
export function load<Document>(
  document: Document,
  options?: LoadOptions,
): E.Either<Finding[], Program<StateIn<Document>>>
export function load(document: unknown, options?: LoadOptions): E.Either<Finding[], Program> {
  return toProgram(readNative(document, options))
}
