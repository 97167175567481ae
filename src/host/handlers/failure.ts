// How a handler says what went wrong, and whether another attempt can help.
import { messageOf } from '../../value/fault.js'
import { HandlerError } from '../handler.js'

/** A failure that another attempt would only repeat. */
export const final = (code: string, message: string): HandlerError => new HandlerError(message, { code, retry: false })

/** An error's message with that of its cause, where `fetch` keeps the reason. */
export function reasonOf(thrown: unknown): string {
  const cause: unknown = thrown instanceof AggregateError ? thrown.errors[0] : thrown instanceof Error && thrown.cause
  const [outer, inner] = [messageOf(thrown), cause instanceof Error ? messageOf(cause) || reasonOf(cause) : '']
  return outer.includes(inner) ? outer : [outer, inner].filter(Boolean).join(': ')
}
