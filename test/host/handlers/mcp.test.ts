import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test, vi } from 'vitest'
import { mcpServers } from '../../../src/host/handlers/mcp.js'
import { call } from './call.js'
import { mcpWebServer } from './mcp-web.js'
import { json, webServer } from './servers.js'

const PROGRAM = { command: process.execPath, args: [fileURLToPath(new URL('mcp-server.js', import.meta.url)), 'stdio'] }

function connect(server) {
  const mcp = mcpServers({ s: server })
  onTestFinished(mcp.close)
  return {
    ...mcp,
    use: (name, given = {}, more = {}, options) =>
      call(mcp.handler, { server: 's', name, arguments: given, ...more }, options),
  }
}

test('a result is its structured content, else its text, else its parts', async () => {
  const { use } = connect({ url: (await mcpWebServer()).url })
  expect(await use('add', { a: 1, b: 2 })).toEqual({ ok: { sum: 3 } })
  expect(await use('lines')).toEqual({ ok: 'one\ntwo' })
  expect(await use('nothing')).toEqual({ ok: null })
  expect(await use('picture')).toEqual({ ok: [{ type: 'image', data: 'AAAA', mimeType: 'image/png' }] })
  expect(await use('files.read')).toEqual({ ok: 'run/node:1' })
})

test("a tool's own error may be retried, and a bad call may not", async () => {
  const { use, handler } = connect({ url: (await mcpWebServer()).url })
  expect(await use('broken')).toEqual({
    code: 'TOOL_ERROR',
    fail: 'The tool "broken" of "s" failed: The disk is full.',
  })
  expect(await use('broken', { say: 'MCP error -32602: Tool x not found' })).toMatchObject({ retry: false })
  expect(await use('absent')).toMatchObject({ code: 'MCP_ERROR', retry: false })
  expect(await use('add', [1])).toMatchObject({ code: 'REQUEST_INVALID', retry: false })
  expect(await call(handler, { server: 'constructor', name: 'add', arguments: {} })).toMatchObject({
    code: 'NOT_CONFIGURED',
  })
})

test('the list of tools has every page', async () => {
  const { tools } = connect({ url: (await mcpWebServer()).url })
  const names = (await tools('s', new AbortController().signal)).map(({ name }) => name)
  expect(names).toEqual(['add', 'lines', 'nothing', 'picture', 'broken', 'files.read'])
})

test('calls share a session, which is renewed when the server forgets it, and ended by close', async () => {
  const { url, sessions } = await mcpWebServer()
  const { use, close } = connect({ url })
  await Promise.all([use('lines'), use('lines'), use('absent')])
  expect(sessions.size).toBe(1)
  sessions.clear()
  expect(await Promise.all([use('lines'), use('nothing')])).toEqual([{ ok: 'one\ntwo' }, { ok: null }])
  expect(sessions.size).toBe(1)
  await close()
  expect(sessions.size).toBe(0)
  expect(await use('lines')).toMatchObject({ retry: false })
})

test('a timeout and an abort each cancel the call on the server, and keep the session', async () => {
  const signals = []
  const { url, sessions } = await mcpWebServer({ hang: (_, { signal }) => new Promise(() => signals.push(signal)) })
  const { use } = connect({ url })
  const stop = new AbortController()
  const waiting = use('hang', {}, {}, { signal: stop.signal })
  await vi.waitUntil(() => signals.length === 1, 20_000)
  stop.abort(new Error('Withdrawn.'))
  expect(await waiting).toEqual({ fail: 'Withdrawn.' })
  // The time is up only once the call has reached the server, however slow the machine.
  const timers = vi.spyOn(globalThis, 'setTimeout')
  const late = use('hang', {}, { timeout: 777 })
  await vi.waitUntil(() => signals.length === 2, 20_000)
  const [timeIsUp] = timers.mock.calls.find(([, delay]) => delay === 777_000)
  timers.mockRestore()
  timeIsUp()
  expect(await late).toMatchObject({ code: 'TIMEOUT' })
  await vi.waitUntil(() => signals.every(({ aborted }) => aborted), 20_000)
  expect(sessions.size).toBe(1)
})

test('a server that dies amid a call fails it', async () => {
  const web = await mcpWebServer({
    die: () => new Promise(() => setTimeout(() => web.server.close().closeAllConnections(), 50)),
  })
  expect(await connect({ url: web.url }).use('die')).toEqual({ code: 'CONNECTION_FAILED', fail: expect.any(String) })
})

test('a refused key is final, and is not repeated', async () => {
  const { url } = await webServer(({ headers }, response) =>
    json(response, { bad: headers.authorization.slice(7) }, 401),
  )
  const answer = await connect({ url, headers: { Authorization: 'Bearer open-sesame' } }).use('add')
  expect(answer).toMatchObject({ code: 'HTTP_401', retry: false, fail: expect.stringContaining('{"bad":"[secret]"}') })
})

test('a program gets only its own variables, is started again after a crash, and is stopped by close', async () => {
  vi.stubEnv('OF_THE_HOST', 'private')
  onTestFinished(() => vi.unstubAllEnvs())
  const { use, close } = connect({ ...PROGRAM, env: { API_TOKEN: 'open-sesame', ROOT: '/srv/documents' } })
  const { ok: first } = await use('self')
  expect(first.env).toMatchObject({ API_TOKEN: '[secret]', ROOT: '/srv/documents' })
  expect(first.env.OF_THE_HOST).toBeUndefined()
  expect(await use('crash')).toEqual({ code: 'CONNECTION_FAILED', fail: expect.stringContaining('Bad token [secret]') })
  const { ok: second } = await use('self')
  expect(second.pid).not.toBe(first.pid)
  await close()
  expect(() => process.kill(second.pid, 0)).toThrow('ESRCH')
})

test('a command that does not exist is final', async () => {
  const answer = await connect({ command: fileURLToPath(new URL('absent', import.meta.url)) }).use('add')
  expect(answer).toMatchObject({ code: 'CONFIG_INVALID', retry: false })
})
