// A refund service for support.yaml, with an approval inbox, deadlines and recovery. It has no authentication.
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { parse } from 'yaml'
import config from './support.config.js'

// On PostgreSQL: const runs = (await import('stepfold/postgres')).postgresRuns(process.env.DATABASE_URL, config)
const runs = (await import('stepfold/sqlite')).sqliteRuns(process.env.REFUNDS_DB ?? 'refunds.db', config)
const support = parse(readFileSync(new URL('support.yaml', import.meta.url), 'utf8'))
runs.keepResuming()

const JSON_TYPE = { 'content-type': 'application/json' }
const show = ({ run }) => ({ runId: run.runId, status: run.status, reply: run.state.reply })
const routes = {
  'POST /refunds': ({ message, order }) => runs.start(support, { input: message, order_id: order }).then(show),
  'GET /refunds': ({ id }) => runs.read(id).then(show),
  'GET /inbox': ({ after }) => runs.inbox({ after }),
  'POST /approvals': ({ runId, id, approved }) => runs.answer(runId, { [id]: { ok: approved } }).then(show),
}

export const server = createServer(async (request, response) => {
  const send = (status, body) => response.writeHead(status, JSON_TYPE).end(JSON.stringify(body))
  try {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost')
    const route = routes[`${request.method} ${pathname}`]
    if (!route) return send(404, { code: 'NOT_FOUND' })
    send(200, await route(request.method === 'GET' ? Object.fromEntries(searchParams) : await json(request)))
  } catch ({ code, message }) {
    send(code === 'DATABASE_UNAVAILABLE' ? 503 : 400, { code, message })
  }
}).on('close', runs.close)
