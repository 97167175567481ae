// The entry point `stepfold/verify`.
import type { Program } from '../machine/model/graph.js'
import { openZ3 } from './smt/z3.js'
import { type Verification, type VerifyOptions, verifyWith } from './verify.js'

export type { InvariantVerdict, Verification, VerifyOptions } from './verify.js'
export type { VerifyProgress } from './schedule.js'

/**
 * Decides, for each invariant of a workflow, whether any input and any answers can break it. It asks nobody.
 * It needs the package `z3-solver`, and rejects with the code `PEER_MISSING` if that is not installed.
 */
export const verify = (program: Program, options?: VerifyOptions): Promise<Verification> =>
  verifyWith(openZ3, program, options)
