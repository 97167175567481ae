// The playground's server. It reads the prebuilt page once, so that no request's path ever reaches the disk.
import { randomBytes } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { createServer, type IncomingMessage, type Server } from 'node:http'
import { extname } from 'node:path'
import { Unreadable } from '../source/unreadable.js'
import { messageOf } from '../value/fault.js'
import type { Json } from '../value/json.js'

export const LOOPBACK = '127.0.0.1'

const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.json': 'application/json',
}

// CodeMirror writes a style element of its own, hence the nonce.
const buildHeaders = (nonce: string): Record<string, string> => ({
  'content-security-policy': `default-src 'none'; script-src 'self'; style-src 'self' 'nonce-${nonce}'; img-src 'self'; connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`,
  'cross-origin-resource-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
  allow: 'GET, HEAD',
})

export interface Site {
  /** The page's files, by path. */
  readonly files: ReadonlyMap<string, string>
  /** What `/given.json` holds. It is asked on each request, so that a reload shows the file as it is now. */
  readonly given: () => Promise<Json>
}

export async function readPage(folder: URL): Promise<Site['files']> {
  const names = await readdir(folder).catch(() => {
    throw new Unreadable('FILE_UNREADABLE', 'The playground has not been built. Run "npm run build".')
  })
  const entry = async (name: string): Promise<[string, string]> => [
    `/${name}`,
    await readFile(new URL(name, folder), 'utf8'),
  ]
  return new Map(await Promise.all(names.map(entry)))
}

// Another name is a foreign site that was made to resolve to this machine. The port may differ, through a tunnel.
const isLocal = (host = ''): boolean => /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host)

async function replyTo(
  { method, headers, url = '/' }: IncomingMessage,
  { files, given }: Site,
  nonce: string,
): Promise<{ readonly status: number; readonly body: string; readonly type?: string }> {
  if (!isLocal(headers.host)) return { status: 403, body: `The playground answers only to ${LOOPBACK} and localhost.` }
  if (method !== 'GET' && method !== 'HEAD') return { status: 405, body: 'The playground is only read.' }
  const path = url.replace(/\?.*/, '').replace(/^\/$/, '/index.html')
  const body = path === '/given.json' ? JSON.stringify(await given()) : files.get(path)
  if (body === undefined) return { status: 404, body: 'There is no such page.' }
  return {
    status: 200,
    body: path === '/index.html' ? body.replace('%NONCE%', nonce) : body,
    type: TYPES[extname(path)],
  }
}

const REASONS: Readonly<Record<string, string>> = {
  EADDRINUSE: 'it is in use, perhaps by another playground',
  EACCES: 'permission is denied',
}

/** Gives the server once it listens. Port 0 is any free one. */
export const serve = (site: Site, port: number): Promise<Server> =>
  new Promise((resolve, reject) => {
    const server = createServer((request, response) => {
      const nonce = randomBytes(16).toString('base64')
      void replyTo(request, site, nonce)
        .catch((thrown: unknown) => ({ status: 500, body: messageOf(thrown), type: undefined }))
        .then(({ status, body, type = 'text/plain' }) =>
          response.writeHead(status, { ...buildHeaders(nonce), 'content-type': `${type}; charset=utf-8` }).end(body),
        )
    })
    server.on('error', (error: NodeJS.ErrnoException) => {
      const reason = REASONS[error.code ?? ''] ?? error.message
      const advice = 'Choose another with --port, or any free one with --port 0.'
      reject(new Unreadable('PORT_UNAVAILABLE', `Cannot listen on port ${port}: ${reason}. ${advice}`))
    })
    server.listen(port, LOOPBACK, () => resolve(server))
  })
