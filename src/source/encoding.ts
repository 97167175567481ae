// From a file's bytes to its text, however an editor or a shell saved it.
import { Unreadable } from './unreadable.js'

/** Without a byte-order mark, UTF-16 shows by the NUL beside its first character, which in our files is ASCII. */
export function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le'
  return (first === 0xfe && second === 0xff) || first === 0 ? 'utf-16be' : 'utf-8'
}

export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = encodingOf(bytes)
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/^\uFEFF+/, '')
  } catch {
    const [before = ''] = new TextDecoder(encoding).decode(bytes).split('\uFFFD', 1)
    throw new Unreadable(
      'FILE_INVALID',
      `${name}:${before.split('\n').length}: This is not ${encoding.toUpperCase()} text. Save the file as UTF-8.`,
    )
  }
}
