import { mkdir, readFile, stat, writeFile } from 'node:fs/promises'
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

/** As `save`, but an existing file is replaced only if it is empty or has the `mark` of an earlier output. */
export async function saveOver(mark: RegExp, file: string, text: string): Promise<void> {
  const found = await stat(file).catch(() => undefined)
  if (found?.isFile() && found.size > 0 && !mark.test(await readFile(file, 'utf8').catch(() => '')))
    throw new Unreadable('FILE_UNWRITABLE', `${file} holds something else, and was left alone. Give another name.`)
  await save(file, text)
}
