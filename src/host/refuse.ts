import { Unreadable } from '../source/unreadable.js'

/** Rejects a call with an error that has a `code`. The command line prints it and exits with status 2. */
export function refuse(code: string, message: string): never {
  throw new Unreadable(code, message)
}

export const getErrorCode = (error: unknown): unknown => (error as { code?: unknown } | null | undefined)?.code
