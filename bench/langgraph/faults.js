// Faults as the errors that LangGraph's nodes throw, and LangGraph's errors as codes.

/** The case needs something that LangGraph has no counterpart for. */
export class Declined extends Error {}

export const LIMITS = 'limits on size and depth'
export const RESERVED = "stepfold's reserved fields"

// A checkpoint keeps only an error's name and message, so the name carries the code that `on_error` reports.
const MARK = 'Fault '

export const errorOf = ({ code, message, answerCode = code, retry }) =>
  Object.assign(new Error(message), { name: MARK + answerCode, fault: code, retry })

export function orThrow(result) {
  if (result._tag === 'Right') return result.right
  throw result.left.code === 'LIMIT_EXCEEDED' ? new Declined(LIMITS) : errorOf(result.left)
}

/** LangGraph gathers the errors of tasks that fail together. The earliest stands for them. */
export function throwFirst(error) {
  throw error instanceof AggregateError ? error.errors[0] : error
}

/** An error that is not foreseen is thrown on, so that it cannot pass for a difference. */
export function codeOf(error) {
  if (error.fault) return error.fault
  if (error.name === 'GraphRecursionError') return 'MAX_STEPS'
  if (error.name === 'InvalidUpdateError') return 'WRITE_CONFLICT'
  if (error.name === 'UnreachableNodeError') return 'WORKFLOW_INVALID'
  if (error.message.startsWith('Validation failed for field')) return 'TYPE_MISMATCH'
  if (error.name.endsWith('ZodError'))
    return error.message.includes('unrecognized_keys') ? 'FIELD_UNKNOWN' : 'INPUT_MISSING'
  throw error
}

export const caughtCodeOf = (error) => (error.name.startsWith(MARK) ? error.name.slice(MARK.length) : codeOf(error))
