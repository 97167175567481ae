// Loading a native document, with no other dialect in the bundle.
import { isNative, readNative } from '../dialects/native/read.js'
import { findWarnings } from '../check/warnings.js'
import * as E from 'fp-ts/lib/Either.js'
import { native } from '../dialects/native/index.js'
import type { Program } from '../machine/model/graph.js'
import { fail } from '../value/fault.js'
import type { Finding } from '../value/finding.js'
import { isObject } from '../value/json.js'
import {
  type LoadResult,
  readDocument,
  type ReadOptions,
  type StateIn,
  toProgram,
  type DocumentReader,
} from './read-document.js'

export type LoadOptions = ReadOptions

const readWith = (reader: DocumentReader, outside: unknown, options: LoadOptions | undefined): LoadResult =>
  readDocument(outside, options, (document) =>
    !isObject(document) || isNative(document)
      ? E.right(reader)
      : fail('WORKFLOW_INVALID', 'Add "stepfold": 1. For the files of other products, use `load` from "stepfold".'),
  )

/** All that is wrong with a native document, without running it. */
export const check = (document: unknown, options?: LoadOptions): Finding[] =>
  readWith({ dialect: 'native', read: native.read, findWarnings }, document, options).findings

/**
 * Makes a native document ready to run. It is refused, with all its errors, if `check` would find any. The search for
 * warnings is left to `check`, so that a bundle which only runs workflows does not carry it.
 */
export const load = <Document>(
  document: Document,
  options?: LoadOptions,
): E.Either<Finding[], Program<StateIn<Document>>> =>
  toProgram<Document>(readWith({ dialect: 'native', read: readNative }, document, options))
