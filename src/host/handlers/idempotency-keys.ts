// An idempotency key may be long and hold any character, so some protocols need a digest of it.
import { sha256 } from '../sha256.js'

/** 32 hexadecimal digits. */
export const digest = (text: string): string => sha256(text).slice(0, 32)

/** The key itself where a header can hold it. Payment services commonly take 255 characters. */
export const toHeaderKey = (key: string): string => (/^[!-~]{1,255}$/.test(key) ? key : digest(key))
