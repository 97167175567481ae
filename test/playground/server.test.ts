import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import play from '../../src/cli/commands/play.js'
import { serve } from '../../src/cli/server.js'

const site = {
  files: new Map([['/index.html', '<meta content="%NONCE%">']]),
  given: async () => ({ name: 'a.json' }),
  verify: vi.fn(async (job) => ({ echo: job })),
}
let server
beforeAll(async () => (server = await serve(site, 0)))
afterAll(() => server.close())

const ask = (path, { body, ...options } = {}) =>
  new Promise((resolve, reject) => {
    const answered = async (reply) =>
      resolve({ status: reply.statusCode, headers: reply.headers, body: await text(reply) })
    request({ host: '127.0.0.1', port: server.address().port, agent: false, path, ...options }, answered)
      .on('error', reject)
      .end(body)
  })

test('it listens on the loopback address only', () => expect(server.address().address).toBe('127.0.0.1'))

test('the page comes with a strict policy and a new nonce each time', async () => {
  const [first, second] = [await ask('/'), await ask('/?again')]
  const policy = first.headers['content-security-policy']
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';/)
  expect(policy).not.toMatch(/unsafe|\*/)
  expect(policy).toContain(`'nonce-${/"(.+)"/.exec(first.body)[1]}'`)
  expect(second.body).not.toBe(first.body)
})

test('it serves the given file', async () => expect((await ask('/given.json')).body).toBe('{"name":"a.json"}'))

test.each(['/package.json', '/../package.json', '/%2e%2e/package.json', '//index.html', '/a.json', '/%'])(
  '%s is not served',
  async (path) => {
    expect((await ask(path)).status).toBe(404)
  },
)

test.each([
  ['localhost:9', 200],
  ['other.test', 403],
  ['localhost.other.test', 403],
  ['127.0.0.1.other.test:80', 403],
])('the Host header %s gets %i', async (host, status) => {
  expect((await ask('/given.json', { headers: { host } })).status).toBe(status)
})

test('nothing can be written', async () => expect((await ask('/given.json', { method: 'PUT' })).status).toBe(405))

const post = (headers, body = '{"document": 1}') => {
  const own = { origin: `http://127.0.0.1:${server.address().port}`, 'content-type': 'application/json' }
  const sent = Object.entries({ ...own, ...headers }).filter(([, value]) => value !== undefined)
  return ask('/verify', { method: 'POST', headers: Object.fromEntries(sent), body })
}

test("the page's own POST is verified", async () => expect((await post({})).body).toBe('{"echo":{"document":1}}'))

test.each([
  [{ origin: 'http://other.test' }, undefined, 403],
  [{ origin: 'http://127.0.0.1:9' }, undefined, 403],
  [{ origin: 'null' }, undefined, 403],
  [{ origin: undefined }, undefined, 403],
  [{ origin: 'http://other.test', host: 'other.test' }, undefined, 403],
  [{ 'content-type': 'text/plain' }, undefined, 400],
  [{ 'transfer-encoding': 'chunked' }, undefined, 413],
  [{}, '{', 400],
  [{}, '[]', 400],
])('a POST with %j and the body %j gets %i, and starts no solver', async (headers, body, status) => {
  site.verify.mockClear()
  expect((await post(headers, body)).status).toBe(status)
  expect(site.verify).not.toHaveBeenCalled()
})

test('the solver is stopped when the page stops waiting', async () => {
  const page = new AbortController()
  const stopped = new Promise((resolve) =>
    site.verify.mockImplementationOnce((_, signal) => {
      page.abort()
      return new Promise(() => signal.addEventListener('abort', () => resolve(true)))
    }),
  )
  const headers = { origin: `http://127.0.0.1:${server.address().port}`, 'content-type': 'application/json' }
  await expect(ask('/verify', { method: 'POST', headers, body: '{}', signal: page.signal })).rejects.toThrow('aborted')
  expect(await stopped).toBe(true)
})

test('a port in use is named, with what to try', async () => {
  const { port } = server.address()
  await expect(serve(site, port)).rejects.toMatchObject({
    code: 'PORT_UNAVAILABLE',
    message: expect.stringMatching(`${port}: it is in use.*--port 0`),
  })
})

test.each([
  [[], { port: '70000' }, /from 0 to 65535/],
  [[], { port: 'http' }, /from 0 to 65535/],
  [[], { dialect: 'neuron' }, /FILE, which is missing/],
  [['package.json'], { dialect: 'nueron' }, /Did you mean "neuron"/],
  [['no-such.json'], {}, /no such file/],
])('play %j %j is refused', (operands, flags, message) => expect(play.run(operands, flags)).rejects.toThrow(message))
