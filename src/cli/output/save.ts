import { mkdir, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { Unreadable } from '../../source/unreadable.js'
import { messageOf } from '../../value/fault.js'

/** Writes a file that the user asked for, making its folder if need be. */
export async function save(file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true })
    await writeFile(file, text)
  } catch (thrown) {
    throw new Unreadable('FILE_UNWRITABLE', `Cannot write ${file}: ${messageOf(thrown)}`)
  }
}
