// Idempotency keys, made from a request's id, which may be long and hold any character.
import { createHash } from 'node:crypto'

/** 32 hexadecimal digits. */
export const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32)

/** The id itself where a header can hold it. Payment services commonly take 255 characters. */
export const headerKey = (id: string): string => (/^[!-~]{1,255}$/.test(id) ? id : digest(id))
