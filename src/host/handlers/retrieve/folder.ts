// A search index over the text files of one folder, built again when they change.
import { readdir, readFile, stat } from 'node:fs/promises'
import { extname, join } from 'node:path'
import type { Hit } from '../../../nodes/payloads.js'
import { decodeText } from '../../../source/encoding.js'
import { messageOf } from '../../../value/fault.js'
import { HandlerError } from '../../handler.js'
import { importPeer } from '../../optional-import.js'
import { finalError } from '../failure.js'
import { splitIntoChunks } from './chunks.js'
import { extractTerms } from './terms.js'

export interface Indexing {
  readonly extensions: readonly string[]
  readonly chunkSize: number
}

export type Search = (query: string) => Hit[]

/** How long a look at the folder holds, so that a burst of requests shares one. */
const FRESH_MS = 1000

/** Names with `/`, in order, each with what tells its versions apart. Links are not followed out of the folder. */
async function listFiles(folder: string, extensions: readonly string[], below = ''): Promise<[string, string][]> {
  const entries = await readdir(join(folder, below), { withFileTypes: true })
  const files: [string, string][][] = []
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const name = below + entry.name
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue
    if (entry.isDirectory()) files.push(await listFiles(folder, extensions, `${name}/`))
    else if (entry.isFile() && extensions.includes(extname(name).toLowerCase())) {
      const { size, mtimeMs } = await stat(join(folder, name))
      files.push([[name, `${size} ${mtimeMs}`]])
    }
  }
  return files.flat()
}

async function build(folder: string, files: readonly string[], chunkSize: number): Promise<Search> {
  const { default: MiniSearch } = await importPeer(() => import('minisearch'), 'minisearch')
  const index = new MiniSearch({ fields: ['text', 'title'], storeFields: ['text', 'file'], tokenize: extractTerms })
  for (const file of files) {
    const path = join(folder, file)
    const title = file.slice(0, -extname(file).length)
    const chunks = splitIntoChunks(decodeText(await readFile(path), path), chunkSize)
    index.addAll(chunks.map((text, at) => ({ id: `${file}#${at + 1}`, text, title, file })))
  }
  const isWord = (term: string): boolean => /^\p{L}{4,30}$/u.test(term)
  return (query) => {
    const found = index.search(query, { prefix: isWord, fuzzy: (term) => term.length > 5 && isWord(term) && 1 })
    // BM25 has no scale of its own, and workflows hold scores against thresholds from 0 to 1.
    const best = found[0]?.score ?? 1
    return found.map(({ id, text, score, file }) => ({
      id: String(id),
      text: String(text),
      score: score / best,
      source_name: String(file),
    }))
  }
}

export function createIndex(folder: string, { extensions, chunkSize }: Indexing): () => Promise<Search> {
  let built: { readonly version: string; readonly search: Search } | undefined
  let look: Promise<Search> | undefined
  let freshUntil = 0

  async function refresh(): Promise<Search> {
    freshUntil = Infinity
    try {
      const files = await listFiles(folder, extensions)
      if (files.length === 0) throw new Error(`${folder} has no file that ends in ${extensions.join(', ')}.`)
      const version = JSON.stringify(files)
      if (built?.version !== version)
        built = {
          version,
          search: await build(
            folder,
            files.map(([name]) => name),
            chunkSize,
          ),
        }
      freshUntil = Date.now() + FRESH_MS
      return built.search
    } catch (thrown) {
      freshUntil = 0
      throw thrown instanceof HandlerError
        ? thrown
        : finalError('SOURCE_UNREADABLE', `The folder cannot be searched: ${messageOf(thrown)}`)
    }
  }

  return () => (look = look && Date.now() < freshUntil ? look : refresh())
}
