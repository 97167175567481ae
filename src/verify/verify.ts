// Decides whether a workflow can break its invariants, for every input and every answer.
//
//   runs/            executes the workflow symbolically, into formulas that cover all its runs
//   values/          JSON values, rules, filters and schemas as formulas
//   smt/             expressions, and the solver that they are put to
//   counterexample/  turns the solver's model into an input and answers, and replays them
//
// Whatever is not modelled exactly may be any value, so the formulas allow every real run and perhaps more. If they
// allow none that breaks an invariant, it holds. If they allow one, it counts only once the interpreter has run it.
import * as E from 'fp-ts/lib/Either.js'
import type { Answer } from '../machine/model/executor.js'
import type { Program } from '../machine/model/graph.js'
import { guardCall } from '../machine/operations.js'
import type { State } from '../state/field.js'
import type { Fault } from '../value/fault.js'
import { describe } from '../value/json.js'
import { addInvariants } from './add-invariants.js'
import type { Decision } from './decide.js'
import { listGraphs } from './runs/frame.js'
import { decideAll, type VerifyProgress } from './schedule.js'
import type { OpenSolver } from './smt/solver.js'

export interface VerifyOptions {
  /** The seconds that the whole call may take. What is not decided by then is `unknown`. Default: 60. */
  readonly timeout?: number
  /** More invariants for the main workflow, written as in a document. */
  readonly invariants?: readonly object[]
  /** Ends the call early, as the time limit does. */
  readonly signal?: AbortSignal
  /** Called each time that work on an invariant begins. */
  readonly onProgress?: (progress: VerifyProgress) => void
}

export interface InvariantVerdict {
  readonly id: string
  /** For an invariant of a child workflow: the full name of the first node that runs it. */
  readonly caller?: string
  readonly verdict: 'holds' | 'broken' | 'unknown'
  /** With `broken`: `simulate(program, input, answers)` ends in `INVARIANT_BROKEN`. */
  readonly input?: State
  readonly answers?: Readonly<Record<string, readonly Answer[]>>
  /** With `unknown`: what stood in the way, and what would help. */
  readonly reason?: string
}

export interface Verification {
  /** The main workflow's in their order, and then its children's. */
  readonly invariants: readonly InvariantVerdict[]
}

const DEFAULT_TIMEOUT = 60

const refuse = ({ code, message }: Fault): never => {
  throw Object.assign(new Error(message), { code })
}

function prepare(given: Program, { timeout = DEFAULT_TIMEOUT, invariants }: VerifyOptions): Program {
  if (typeof timeout !== 'number' || !(timeout > 0))
    refuse({
      code: 'TYPE_MISMATCH',
      message: `timeout must be a number of seconds above 0; found ${describe(timeout)}.`,
    })
  const program = E.getOrElseW(refuse)(guardCall(given, () => E.right(given)))
  if (invariants === undefined) return program
  const added = addInvariants(program, invariants)
  if (E.isRight(added)) return added.right
  return refuse({
    code: 'WORKFLOW_INVALID',
    message: `In the option "invariants": ${added.left.map(({ message }) => message).join(' ')}`,
  })
}

/** As `verify`, with any solver that speaks SMT-LIB. It is opened only if a question needs it. */
export async function verifyWith(
  openSolver: OpenSolver,
  given: Program,
  options: VerifyOptions = {},
): Promise<Verification> {
  const program = prepare(given, options)
  const { timeout = DEFAULT_TIMEOUT, signal, onProgress } = options
  const deadline = performance.now() + timeout * 1000
  const listed = [...listGraphs(program.graph)].flatMap(([graph, caller]) =>
    graph.invariants.map((invariant) => ({ invariant, caller })),
  )
  const invariants = listed.map(({ invariant }) => invariant)
  const decisions = await decideAll({ program, invariants, openSolver, deadline, signal, onProgress })

  const stopped = signal?.aborted ? 'the call was aborted' : `the time limit of ${timeout} s was reached. Raise it`
  function toVerdict(decision: Decision | undefined): Omit<InvariantVerdict, 'id'> {
    if (decision && decision.verdict !== 'unknown') return decision
    const why = !decision
      ? stopped
      : decision.isCutShort
        ? `${stopped}. So far, ${decision.obstacle}`
        : decision.obstacle
    return { verdict: 'unknown', reason: `Not decided: ${why}.` }
  }
  return {
    invariants: listed.map(({ invariant, caller }) => ({
      id: invariant.id,
      ...(caller !== undefined && { caller }),
      ...toVerdict(decisions.get(invariant)),
    })),
  }
}
