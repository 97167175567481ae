// The playground's server. It reads the prebuilt page once, so that no request's path ever reaches the disk.
import { randomBytes } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { createServer, type IncomingMessage, type Server } from 'node:http'
import { extname } from 'node:path'
import { json } from 'node:stream/consumers'
import { Unreadable } from '../source/unreadable.js'
import { messageOf } from '../value/fault.js'
import { isObject, type Json } from '../value/json.js'
import type { Verifier } from './verify-queue.js'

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
  // With `no-referrer`, a browser may send the page's own POST with the origin `null`.
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
})

export interface Site {
  /** The page's files, by path. */
  readonly files: ReadonlyMap<string, string>
  /** What `/given.json` holds. It is asked on each request, so that a reload shows the file as it is now. */
  readonly given: () => Promise<Json>
  /** Answers a POST to `/verify`. The signal is aborted if the page stops waiting. */
  readonly verify: Verifier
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

// Any other name belongs to a foreign site that was made to resolve to this machine (DNS rebinding).
// The port may differ, through a tunnel.
const isLocal = (host = ''): boolean => /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host)

interface Reply {
  readonly status: number
  readonly body: string
  readonly type?: string
  readonly allow?: string
}

const LARGEST_BODY = 32 * 2 ** 20

/** Only the playground's own page may start the solver: a browser names the origin of every POST, and cannot be made to lie. */
async function replyToVerify(request: IncomingMessage, { verify }: Site, signal: AbortSignal): Promise<Reply> {
  const { method, headers } = request
  if (method !== 'POST') return { status: 405, body: 'A workflow is posted here.', allow: 'POST' }
  if (headers.origin !== `http://${headers.host}`) return { status: 403, body: 'Only the playground may ask for this.' }
  if (!(Number(headers['content-length']) <= LARGEST_BODY))
    return { status: 413, body: 'A workflow may be 32 MiB at most. Use stepfold verify.' }
  const job = headers['content-type'] === 'application/json' ? await json(request).catch(() => undefined) : undefined
  if (!isObject(job)) return { status: 400, body: 'The body must be a JSON object.' }
  return { status: 200, body: JSON.stringify(await verify(job, signal)), type: TYPES['.json'] }
}

async function replyTo(request: IncomingMessage, site: Site, nonce: string, signal: AbortSignal): Promise<Reply> {
  const { method, headers, url = '/' } = request
  const { files, given } = site
  if (!isLocal(headers.host)) return { status: 403, body: `The playground answers only to ${LOOPBACK} and localhost.` }
  if (url === '/verify') return replyToVerify(request, site, signal)
  if (method !== 'GET' && method !== 'HEAD')
    return { status: 405, body: 'The playground is only read.', allow: 'GET, HEAD' }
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
      const waiting = new AbortController()
      response.once('close', () => waiting.abort())
      void replyTo(request, site, nonce, waiting.signal)
        .catch((thrown: unknown): Reply => ({ status: 500, body: messageOf(thrown) }))
        .then(({ status, body, type = 'text/plain', allow }) =>
          response
            .writeHead(status, {
              ...buildHeaders(nonce),
              ...(allow && { allow }),
              'content-type': `${type}; charset=utf-8`,
            })
            .end(body),
        )
    })
    server.on('error', (error: NodeJS.ErrnoException) => {
      const reason = REASONS[error.code ?? ''] ?? error.message
      const advice = 'Choose another with --port, or any free one with --port 0.'
      reject(new Unreadable('PORT_UNAVAILABLE', `Cannot listen on port ${port}: ${reason}. ${advice}`))
    })
    server.listen(port, LOOPBACK, () => resolve(server))
  })
