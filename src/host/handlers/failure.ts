// How a handler says what went wrong, and whether another attempt can help.
import { HandlerError } from '../handler.js'
import { describeThrown } from '../secrets.js'

/** A failure that another attempt would only repeat. */
export const finalError = (code: string, message: string): HandlerError =>
  new HandlerError(message, { code, retry: false })

/** The codes which say that something is not set up. A model cannot mend that, and is never told of it. */
export const CONFIGURATION_CODES = ['NOT_CONFIGURED', 'CONFIG_INVALID', 'PEER_MISSING']

export const isConfigurationError = (thrown: unknown): thrown is HandlerError =>
  thrown instanceof HandlerError && CONFIGURATION_CODES.includes(thrown.code ?? '')

/** An error's message with that of its cause, where `fetch` keeps the reason. */
export function describeWithCause(thrown: unknown): string {
  const cause: unknown = thrown instanceof Error && thrown.cause
  const [outer, inner] = [describeThrown(thrown), cause instanceof Error ? describeThrown(cause) : '']
  return outer.includes(inner) ? outer : [outer, inner].filter(Boolean).join(': ')
}
