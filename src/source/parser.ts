// What the parsers of JSON and of YAML have in common.
import type { DocumentPath } from '../value/finding.js'

/** Where a value is written, as offsets in the text. `key` is there for a member of an object. */
export interface Extent {
  readonly start: number
  readonly end: number
  readonly key?: number
  /** The place itself was found, not only something around it. */
  readonly exact: boolean
}

export interface Parsed {
  /** Each number is the nearest double. */
  readonly value: unknown
  /** The same, but an integer in plain digits beyond 2^53 is its decimal text (`VAL-9`). */
  readonly exactValue: unknown
  readonly locate: (place: DocumentPath) => Extent
}

/** A parser calls it to give up at an offset. The default code is `FILE_INVALID`. */
export type Reject = (offset: number, message: string, code?: string) => never

export type Parser = (text: string, reject: Reject) => Parsed
