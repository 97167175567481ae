// From a file's bytes to its text: UTF-8 or UTF-16.
import { Unreadable } from './unreadable.js'

/** By the byte-order mark, or else by the NUL beside the first character, as in section 5.2 of YAML 1.2. */
export function detectEncoding([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le'
  return (first === 0xfe && second === 0xff) || first === 0 ? 'utf-16be' : 'utf-8'
}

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
