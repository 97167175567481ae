// Finding and reading case files.
import { readdir, realpath, stat } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import * as E from 'fp-ts/lib/Either.js'
import { packageFile } from '../../host/package-files.js'
import { type Case, readCase } from '../../conformance/case.js'
import { parse } from '../../source/json.js'
import { excerpt, parseSource } from '../../source/source.js'
import { Unreadable } from '../../source/unreadable.js'
import { isList, quote } from '../../value/json.js'
import { readText } from '../input/files.js'

export const SHIPPED_SUITE = fileURLToPath(packageFile('spec/cases/'))

/** A case, and where it is written. Its topic is its file's name. */
export interface FiledCase {
  readonly case: Case
  readonly topic: string
  readonly file: string
  readonly line: number
}

interface CaseRecord {
  readonly value: unknown
  readonly line: number
}

function invalid(place: string, message: string): never {
  throw new Unreadable('FILE_INVALID', `${place}: ${message}`)
}

/** One case a line; or, as `jq` prints them, each from a `{` at the start of a line to the next. */
function parseRecords(file: string, text: string): CaseRecord[] {
  const records = text.split(/^\s*\{[ \t]*\n/.test(text) ? /\n(?=\{)/ : '\n')
  let next = 1
  return records.flatMap((record) => {
    const line = next
    next += record.split('\n').length
    if (record.trim() === '') return []
    const { value } = parse(record, (offset, message) => {
      const above = record.slice(0, offset).split('\n')
      const place = {
        line: line + above.length - 1,
        column: (above.at(-1)?.length ?? 0) + 1,
        text: record.split('\n')[above.length - 1] ?? '',
      }
      return invalid(`${file}:${place.line}:${place.column}`, `${message}\n${excerpt(place)}`)
    })
    return [{ value, line }]
  })
}

async function readRecords(file: string): Promise<CaseRecord[]> {
  const text = (await readText(file)).replace(/\r\n?/g, '\n')
  if (!/\.ya?ml$/i.test(file) && !text.trimStart().startsWith('[')) return parseRecords(file, text)
  const { value, locate, lineAt } = await parseSource(file, text)
  return isList(value)
    ? value.map((item, index) => ({ value: item, line: lineAt(locate([index]).start).line }))
    : [{ value, line: 1 }]
}

async function readCaseFile(file: string): Promise<FiledCase[]> {
  const topic = basename(file).replace(/\.[^.]*$/, '')
  const lines = new Map<string, number>()
  return (await readRecords(file)).map(({ value, line }) => {
    const read = readCase(value)
    if (E.isLeft(read)) return invalid(`${file}:${line}`, read.left)
    const { id } = read.right
    if (lines.has(id))
      invalid(
        `${file}:${line}`,
        `The id ${quote(id)} is already used on line ${lines.get(id)}. Give each case its own.`,
      )
    lines.set(id, line)
    return { case: read.right, topic, file, line }
  })
}

/** `entered` has the real paths of the folders read so far, since a link may lead back to one. */
async function findFiles(path: string, entered = new Set<string>()): Promise<string[]> {
  // What is wrong with a path that cannot be examined is said when it is read.
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) return [path]
  const real = await realpath(path).catch(() => path)
  if (entered.has(real)) return []
  entered.add(real)
  const names = await readdir(path).catch(() => invalid(path, 'The folder cannot be read.'))
  const found: string[] = []
  for (const name of names.filter((name) => !name.startsWith('.') && name !== 'node_modules').sort()) {
    const inner = await findFiles(join(path, name), entered)
    found.push(...inner.filter((file) => /\.(jsonl|ndjson)$/i.test(file)))
  }
  return found
}

/** The cases of files, and of the `.jsonl` files at any depth of folders. A file that is named twice is read once. */
export async function readCases(paths: readonly string[]): Promise<FiledCase[]> {
  const files = new Map<string, FiledCase[]>()
  for (const path of paths) {
    let count = 0
    for (const file of await findFiles(path)) {
      const cases = await readCaseFile(file)
      files.set(resolve(file), cases)
      count += cases.length
    }
    if (count === 0)
      invalid(path, 'There are no cases in it. A case file has one a line, and in a folder its name ends in .jsonl.')
  }
  return [...files.values()].flat()
}
