// From a file's bytes to its text: UTF-8, or UTF-16 where a byte-order mark says so, as the WHATWG rules have it.
import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js'
import { Unreadable } from './unreadable.js'

export const detectEncoding = (bytes: Uint8Array): string => getBOMEncoding(bytes) ?? 'utf-8'

export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = detectEncoding(bytes)
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch {
    const line = new TextDecoder(encoding).decode(bytes).split('\uFFFD', 1).join().split('\n').length
    throw new Unreadable(
      'FILE_INVALID',
      `${name}:${line}: This is not ${encoding.toUpperCase()} text. Save the file as UTF-8.`,
    )
  }
}
