import { readFile } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import { decodeText } from '../../source/encoding.js'
import { parseSource, type Source } from '../../source/source.js'
import { Unreadable } from '../../source/unreadable.js'
import { messageOf } from '../../value/fault.js'

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
}

/** `-` is the standard input. */
export async function readText(file: string): Promise<string> {
  const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file)).catch((error: NodeJS.ErrnoException) => {
    throw new Unreadable('FILE_UNREADABLE', `Cannot read ${file}: ${REASONS[error.code ?? ''] ?? messageOf(error)}.`)
  })
  return decodeText(bytes, file)
}

export const readSource = async (file: string): Promise<Source> => parseSource(file, await readText(file))
