// A web server for support.yaml that keeps its runs in a store of its own.
import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { readRun, resumeRun, startRun } from 'stepfold/host'
import { parse } from 'yaml'
import config from './support.config.js'

const support = parse(readFileSync(new URL('support.yaml', import.meta.url), 'utf8'))

// Stands in for a table whose primary key is (run, position).
const table = new Map()

const storeOf = (id) => ({
  read: () => table.get(id) ?? [],
  append(lines, from) {
    const kept = table.get(id) ?? []
    if (kept.length !== from) throw Object.assign(new Error('Another request got there first.'), { code: 'CONFLICT' })
    table.set(id, kept.concat(lines))
  },
})

async function route(request) {
  const [, id] = /^\/runs\/([\w-]+)$/.exec(request.url) ?? []
  if (request.method === 'POST' && request.url === '/runs') {
    const runId = randomUUID()
    return startRun(support, await json(request), { ...config, runId, store: storeOf(runId) })
  }
  if (request.method === 'POST' && id) return resumeRun(storeOf(id), { ...config, answers: await json(request) })
  return readRun(storeOf(id))
}

const STATUS = { JOURNAL_MISSING: 404, REQUEST_UNKNOWN: 409, CONFLICT: 409 }

export const server = createServer(async (request, response) => {
  const send = (status, body) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
  try {
    const { run, wakeAt } = await route(request)
    send(200, { id: run.runId, status: run.status, pending: run.pending, reply: run.state.reply, wakeAt })
  } catch ({ code, message }) {
    send(STATUS[code] ?? 400, { code, message })
  }
})
