// From a file's bytes to its text, however an editor or a shell saved it.
import { readFile } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import { messageOf } from '../value/fault.js'
import { Unreadable } from './command.js'

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
}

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

/** `-` is the standard input. */
export async function readText(file: string): Promise<string> {
  const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file)).catch((error: NodeJS.ErrnoException) => {
    throw new Unreadable('FILE_UNREADABLE', `Cannot read ${file}: ${REASONS[error.code ?? ''] ?? messageOf(error)}.`)
  })
  return decodeText(bytes, file)
}
