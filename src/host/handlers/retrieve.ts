// `stepfold/retrieve`: keyword search over folders of text files, with MiniSearch.
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { RetrievePayload } from '../../nodes/payloads.js'
import * as C from '../../value/codec.js'
import type { Handler } from '../handler.js'
import { withTimeout } from './timeout.js'
import { finalError } from './failure.js'
import { createIndex } from './retrieve/folder.js'
import { checkSettings, findConfigured } from './settings.js'

export interface RetrieveSettings {
  /** The folder for nodes that name no `source`. */
  readonly folder?: string | URL
  /** Folders by the name that a node gives as `source`. A workflow can reach no other. */
  readonly sources?: Readonly<Record<string, string | URL>>
  /** The endings of the files to read. Default: `.md`, `.markdown`, `.mdx`, `.txt`, `.text`, `.rst`, `.adoc`. */
  readonly extensions?: readonly string[]
  /** The most characters of a passage. Default: 1000. */
  readonly chunkSize?: number
}

const Folder = C.leaf('the path of a folder', {}, (value) => C.name.is(value) || value instanceof URL)
const Settings = C.shape(
  {},
  { folder: Folder, sources: C.record(Folder), extensions: C.list(C.name, 1), chunkSize: C.integer(20) },
)

const TEXT = ['.md', '.markdown', '.mdx', '.txt', '.text', '.rst', '.adoc']

/** The handler of `retrieve` requests. A hit is `{id, text, score, source_name}`, and the best comes first. */
export function retrieveHandler(settings: RetrieveSettings): Handler<RetrievePayload> {
  checkSettings(Settings, settings, 'retrieve')
  const { folder, sources = {}, chunkSize = 1000 } = settings
  const extensions = (settings.extensions ?? TEXT).map((ending) => ending.toLowerCase().replace(/^\.?/, '.'))
  const open = (path: string | URL): ReturnType<typeof createIndex> =>
    createIndex(path instanceof URL ? fileURLToPath(path) : resolve(path), { extensions, chunkSize })
  const unnamed = folder === undefined ? undefined : open(folder)
  const indexes = Object.fromEntries(Object.entries(sources).map(([name, path]) => [name, open(path)]))

  return async ({ payload: { source, query, top_k, timeout = Infinity } }, { signal }) => {
    const index =
      source === undefined
        ? unnamed
        : findConfigured('source', source, indexes, 'Add its folder to retrieve.sources in the config.')
    if (!index)
      throw finalError(
        'NOT_CONFIGURED',
        'There is no folder to search. Set retrieve.folder in the config, or give the node a "source".',
      )
    return (await withTimeout(timeout, 'The index', signal, index))(query).slice(0, top_k)
  }
}
