import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, expect, test } from 'vitest'
import play from '../../src/cli/commands/play.js'
import { serve } from '../../src/cli/server.js'

const site = { files: new Map([['/index.html', '<meta content="%NONCE%">']]), given: async () => ({ name: 'a.json' }) }
let server
beforeAll(async () => (server = await serve(site, 0)))
afterAll(() => server.close())

const ask = (path, options) =>
  new Promise((resolve, reject) => {
    const answered = async (reply) =>
      resolve({ status: reply.statusCode, headers: reply.headers, body: await text(reply) })
    request({ host: '127.0.0.1', port: server.address().port, agent: false, path, ...options }, answered)
      .on('error', reject)
      .end()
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
