// Faults as the errors that LangGraph's nodes throw, and LangGraph's errors as codes.

/** The case needs something that LangGraph has no counterpart for. */
export class Declined extends Error {}

/** A checkpoint keeps only an error's name and message, so the name carries the code that `on_error` reports. */
export const errorOf = ({ code, message, answerCode = code, retry }) =>
  Object.assign(new Error(message), { name: answerCode, fault: code, retry })

export function orThrow(result) {
  if (result._tag === 'Right') return result.right
  throw result.left.code === 'LIMIT_EXCEEDED' ? new Declined('limits on size and depth') : errorOf(result.left)
}

const inputCode = ({ code }) => (code === 'unrecognized_keys' ? 'FIELD_UNKNOWN' : 'INPUT_MISSING')

/** An error that is not foreseen is thrown on, so that it cannot pass for a difference. */
export function codeOf(error) {
  if (error instanceof AggregateError) return codeOf(error.errors[0])
  if (error.fault) return error.fault
  if (error.name === 'GraphRecursionError') return 'MAX_STEPS'
  if (error.name === 'InvalidUpdateError') return 'WRITE_CONFLICT'
  if (error.name === 'UnreachableNodeError') return 'WORKFLOW_INVALID'
  if (error.message.startsWith('Validation failed for field')) return 'TYPE_MISMATCH'
  if (error.issues) return inputCode(error.issues.at(-1))
  throw error
}
