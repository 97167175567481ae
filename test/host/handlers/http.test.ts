import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib'
import { describe, expect, test, vi } from 'vitest'
import { httpHandler } from '../../../src/host/handlers/http.js'
import { createSigner } from '../../../src/host/handlers/http/credentials.js'
import { compileHosts } from '../../../src/host/handlers/http/hosts.js'
import { call } from './call.js'
import { json, webServer } from './servers.js'

const send = (settings, url, more = {}, options) =>
  call(httpHandler(settings), { method: 'GET', url, headers: {}, body: null, ...more }, options)

async function against(respond, more, settings) {
  const { url, host, seen } = await webServer((request, response) => respond(response, request))
  return { answer: await send({ allow: [host], ...settings }, url, more), seen, url }
}
const empty = (response) => response.writeHead(204).end()

describe('a request', () => {
  test.each([
    [{ q: 'a"\n' }, {}, '{"q":"a\\"\\n"}', 'application/json'],
    [0, {}, '0', 'application/json'],
    ['é', {}, 'é', 'text/plain;charset=UTF-8'],
    ['{"a":1}', { 'Content-Type': 'application/json' }, '{"a":1}', 'application/json'],
    [
      { a: ['x y', 2], b: null },
      { 'content-type': 'application/x-www-form-urlencoded' },
      'a=x+y&a=2',
      'application/x-www-form-urlencoded',
    ],
  ])('sends the body %j', async (body, headers, sent, type) => {
    const { seen } = await against(empty, { method: 'patch', body, headers })
    expect(seen).toMatchObject([{ method: 'PATCH', body: sent, headers: { 'content-type': type } }])
  })

  test('sends an object as the parts of a form, with their boundary', async () => {
    const body = {
      title: 'Hi',
      tag: ['a', 'b'],
      photo: { base64: 'aGk=', content_type: 'image/png', filename: 'a.png' },
    }
    const { seen } = await against(empty, { method: 'POST', body, headers: { 'Content-Type': 'multipart/form-data' } })
    const form = await new Response(seen[0].body, { headers: seen[0].headers }).formData()
    expect([form.get('title'), form.getAll('tag')]).toEqual(['Hi', ['a', 'b']])
    const photo = form.get('photo')
    expect([photo.name, photo.type, await photo.text()]).toEqual(['a.png', 'image/png', 'hi'])
  })

  test.each([
    ['image/png', 'hi'],
    ['application/json', '{"base64":"aGk=","content_type":"image/png"}'],
  ])('sends a download on as %s', async (type, sent) => {
    const body = { base64: 'aGk=', content_type: 'image/png' }
    const { seen } = await against(empty, { method: 'PUT', body, headers: { 'Content-Type': type } })
    expect(seen).toMatchObject([{ body: sent, headers: { 'content-type': type } }])
  })

  test('keeps the spelling of its query beside a credential', async () => {
    const { url, host, seen } = await webServer((_, response) => empty(response))
    const settings = { allow: [host], credentials: { api: { hosts: [host], query: { key: 'a b' } } } }
    await send(settings, `${url}/?q=a%20b&key=mine&f=x,y&flag`, { options: { credential: 'api' } })
    expect(seen[0].url).toBe('/?q=a%20b&f=x,y&flag&key=a+b')
  })

  test('prints its headers, and leaves out those that are null or would misframe it', async () => {
    const { seen } = await against(empty, { headers: { a: 1, b: ['x', 'y'], c: null, 'Content-Length': 9 } })
    expect(seen[0].headers).toMatchObject({ a: '1', b: 'x, y' })
    expect(Object.keys(seen[0].headers)).not.toContain('c')
  })

  test('has its id as the Idempotency-Key, unless the workflow gives one or a header cannot hold it', async () => {
    const { url, host, seen } = await webServer((_, response) => empty(response))
    await send({ allow: [host] }, url)
    await send({ allow: [host] }, url, { headers: { 'Idempotency-Key': 'order-7' } })
    for (const id of ['注文', '注文', 'x'.repeat(256)]) await send({ allow: [host] }, url, {}, { id })
    const keys = seen.map(({ headers }) => headers['idempotency-key'])
    const hashed = expect.stringMatching(/^[\da-f]{32}$/)
    expect(keys).toEqual(['run/node:1', 'order-7', hashed, keys[2], hashed])
  })

  test.each([
    { body: { a: 1 } },
    { headers: { a: '日本' } },
    { url: 'file:///notes.txt' },
    { url: '/relative' },
    { options: { response: 'jsn' } },
  ])('that cannot be sent is final: %j', async (more) => {
    expect(await against(empty, more)).toMatchObject({ answer: { code: 'REQUEST_INVALID', retry: false }, seen: [] })
  })
})

describe('a response', () => {
  test.each([
    ['application/problem+json', Buffer.from('\uFEFF{"a":1}'), { a: 1 }],
    ['application/json', Buffer.from(''), null],
    ['text/plain', Buffer.from('{"a":1}'), '{"a":1}'],
    ['text/plain; charset="ISO-8859-1"', Buffer.from([0xe9, 0x80]), 'é€'],
    ['text/plain; charset=shift_jis', Buffer.from([0x82, 0xa0]), 'あ'],
    ['text/plain; charset=unheard-of', Buffer.from('é'), 'é'],
    ['text/csv', Buffer.from([0xe9, 0x80]), 'é€'],
    [
      'application/octet-stream',
      Buffer.from([0xe9, 0x80]),
      { base64: '6YA=', content_type: 'application/octet-stream' },
    ],
    ['text/csv', Buffer.from('\uFEFFé', 'utf16le'), 'é'],
    ['text/html', Buffer.from('<meta charset="koi8-r">\xC1', 'latin1'), '<meta charset="koi8-r">а'],
    ['text/html', Buffer.from('<meta charset="utf-16">Hello'), '<meta charset="utf-16">Hello'],
    [
      'application/xml',
      Buffer.from('<?xml version="1.0" encoding="latin1"?>\xE9', 'latin1'),
      '<?xml version="1.0" encoding="latin1"?>é',
    ],
    ['application/json', Buffer.from('{"a":"<meta charset=koi8-r>é"}'), { a: '<meta charset=koi8-r>é' }],
    ['application/json', Buffer.from('{"id":9007199254740993}'), { id: '9007199254740993' }],
    ['nonsense', Buffer.from('é'), 'é'],
    ['image/png', Buffer.from([0x89, 0x50, 0]), { base64: 'iVAA', content_type: 'image/png' }],
  ])('of type %s is decoded', async (type, bytes, ok) => {
    const { answer } = await against((response) => response.writeHead(200, { 'content-type': type }).end(bytes))
    expect(answer.ok).toEqual(ok)
  })

  test.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['br', brotliCompressSync],
  ])('in %s fails if it is cut short', async (encoding, pack) => {
    const text = Array.from({ length: 5000 }, (_, line) => line).join('\n')
    const packed = pack(text)
    const sending = (bytes) => (response) => response.writeHead(200, { 'content-encoding': encoding }).end(bytes)
    expect((await against(sending(packed))).answer.ok).toBe(text)
    for (const end of [-1, packed.length >> 1])
      expect((await against(sending(packed.subarray(0, end)))).answer).toEqual({
        code: expect.stringMatching(/RESPONSE_INVALID|CONNECTION_FAILED/),
        fail: expect.any(String),
      })
  })

  test('to another dialect has its large integers rounded, as in that product', async () => {
    const { url, host } = await webServer((_, response) => response.end('9007199254740993'))
    const more = { options: { response: 'json' } }
    expect((await send({ allow: [host] }, url, more, { dialect: 'superstep' })).ok).toBe(2 ** 53)
  })

  test('that claims to be JSON and is not fails, unless the node takes text', async () => {
    const respond = (response) => response.writeHead(200, { 'content-type': 'application/json' }).end('<html>')
    expect((await against(respond)).answer).toMatchObject({ code: 'RESPONSE_INVALID' })
    expect((await against(respond, { options: { response: 'json_or_text' } })).answer.ok).toBe('<html>')
  })

  test('has its status and headers in meta, less those that hold secrets', async () => {
    const secret = {
      'set-cookie': 'a=1',
      'x-auth-token': 't',
      'x-api-key': 'k',
      'www-authenticate': 'n',
      'x-session-id': 's',
    }
    const { answer, url } = await against((response) =>
      json(response, 1, 201, { ...secret, etag: 'v1', 'x-next-page-token': 'p2' }),
    )
    expect(answer.meta).toMatchObject({
      status: 201,
      url: `${url}/`,
      headers: { etag: 'v1', 'x-next-page-token': 'p2' },
    })
    expect(Object.keys(answer.meta.headers).filter((name) => name in secret)).toEqual([])
  })

  const date = 'Sun, 06 Nov 1994 08:49:37 GMT'
  test.each([
    [404, {}, false],
    [501, {}, false],
    [408, {}, undefined],
    [500, {}, undefined],
    [429, { 'retry-after': '7' }, 7],
    [403, { 'retry-after': '60' }, 60],
    [429, { 'retry-after': '-1' }, undefined],
    [429, { 'retry-after': 'soon' }, undefined],
    [503, { date, 'retry-after': 'Sun, 06 Nov 1994 08:50:07 GMT' }, 30],
    [503, { date, 'retry-after': 'Sunday, 06-Nov-94 08:50:07 GMT' }, 30],
    [503, { date, 'retry-after': 'Sun Nov  6 08:50:07 1994' }, 30],
    [503, { 'retry-after': date }, 0],
  ])('with status %i and %j has retry %s', async (status, headers, retry) => {
    const { answer, seen } = await against((response) => json(response, 'why', status, headers))
    expect(answer).toEqual({ code: `HTTP_${status}`, retry, fail: expect.stringContaining(`${status}: "why"`) })
    expect(seen).toHaveLength(1)
  })

  test.each([[[404]], ['any']])('is an answer if accept_status is %j', async (accept_status) => {
    const { answer } = await against((response) => json(response, 'none', 404), { options: { accept_status } })
    expect(answer).toMatchObject({ ok: 'none', meta: { status: 404 } })
  })

  test('is limited in size, once unpacked', async () => {
    const packed = (size) => (response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('a'.repeat(size)))
    expect((await against(packed(1000), {}, { maxBytes: 1000 })).answer.ok).toHaveLength(1000)
    expect((await against(packed(1001), {}, { maxBytes: 1000 })).answer).toMatchObject({
      code: 'RESPONSE_TOO_LARGE',
      retry: false,
    })
  })

  test('is limited in time, its body included', async () => {
    const { answer } = await against((response) => response.write('a'), {}, { timeout: 0.1 })
    expect(answer).toEqual({ code: 'TIMEOUT', fail: expect.stringContaining('within 0.1 s') })
  })

  test('that breaks off may be retried', async () => {
    const { answer } = await against((response) => response.write('a', () => response.destroy()))
    expect(answer).toEqual({ code: 'CONNECTION_FAILED', fail: expect.any(String) })
  })

  test('is dropped on an abort', async () => {
    const { url, host, seen } = await webServer(() => {})
    const stop = new AbortController()
    const waiting = send({ allow: [host] }, url, {}, { signal: stop.signal })
    await vi.waitUntil(() => seen.length === 1, 20_000)
    stop.abort(new Error('Withdrawn.'))
    expect(await waiting).toEqual({ fail: 'Withdrawn.' })
    await seen[0].closed
  })
})

describe('hosts', () => {
  test.each([
    ['Example.com', 'https://EXAMPLE.com.:8443/a', true],
    ['example.com', 'https://a.example.com', false],
    ['example.com', 'https://example.com.other.test', false],
    ['*.example.com', 'https://a.b.example.com', true],
    ['*.example.com', 'https://example.com', false],
    ['*.example.com', 'https://badexample.com', false],
    ['example.com:443', 'https://example.com', true],
    ['example.com:443', 'http://example.com', false],
    ['https://example.com/', 'http://example.com', false],
    ['bücher.example', 'https://xn--bcher-kva.example', true],
    ['[::1]:80', 'http://[0::1]', true],
    ['*', 'http://example.com', true],
  ])('%s against %s is %s', (pattern, url, covered) => {
    expect(compileHosts([pattern], 'allow')(new URL(url))).toBe(covered)
  })

  test.each(['example.com/api', 'a*.com', 'a.com,b.com', 'ftp://a.com', 'user@a.com'])('%s is no host', (pattern) => {
    expect(() => httpHandler({ allow: [pattern] })).toThrow('is not a host')
  })

  test('one that is not allowed gets nothing, directly or by a redirect', async () => {
    const other = await webServer((_, response) => empty(response))
    const { url, host } = await webServer((_, response) => response.writeHead(302, { location: other.url }).end())
    const refused = {
      code: 'HOST_NOT_ALLOWED',
      retry: false,
      fail: expect.stringContaining(`--allow-host ${other.host}`),
    }
    expect(await send({}, other.url)).toEqual(refused)
    expect(await send({ allow: [host] }, other.url)).toEqual(refused)
    expect(await send({ allow: [host] }, url)).toEqual(refused)
    expect(await send({ allow: [host] }, `http://${host}@${other.host}`)).toMatchObject({ retry: false })
    expect(other.seen).toEqual([])
  })

  test.each([
    [302, 'POST', 'GET', ''],
    [302, 'PUT', 'PUT', 'data'],
    [303, 'PUT', 'GET', ''],
    [307, 'POST', 'POST', 'data'],
  ])('a %i turns %s into %s', async (status, method, then, body) => {
    const respond = (response, { url }) =>
      url === '/' ? response.writeHead(status, { location: '/next' }).end() : empty(response)
    const { seen } = await against(respond, { method, body: 'data', headers: { 'x-key': 'k' } })
    expect(seen[1]).toMatchObject({ url: '/next', method: then, body, headers: { 'x-key': 'k' } })
  })

  test('endless redirects end', async () => {
    const { answer } = await against((response) => response.writeHead(302, { location: '/' }).end())
    expect(answer).toMatchObject({ code: 'TOO_MANY_REDIRECTS', retry: false })
  })
})

describe('a credential', () => {
  const options = { credential: 'crm' }
  const crm = (host) => ({
    allow: ['127.0.0.1'],
    credentials: {
      crm: {
        hosts: [host],
        bearer: 'open-sesame',
        headers: { 'x-key': 'second/secret' },
        query: { k: 'third secret' },
      },
    },
  })

  test.each([200, 401])('is sent, and masked where a %i echoes it', async (status) => {
    const { url, host, seen } = await webServer(({ url, headers }, response) =>
      json(response, [url, headers.authorization, headers['x-key']], status, { echo: headers['x-key'] }),
    )
    const answer = await send(crm(host), url, { options })
    expect(seen).toMatchObject([
      { url: '/?k=third+secret', headers: { authorization: 'Bearer open-sesame', 'x-key': 'second/secret' } },
    ])
    expect(answer.fail ?? JSON.stringify(answer.ok)).toContain('["/?k=[secret]","Bearer [secret]","[secret]"]')
    expect(JSON.stringify(answer)).not.toMatch(/sesame|second|third/)
  })

  test('may be a user and a password', async () => {
    const { url, host, seen } = await webServer(({ headers }, response) => json(response, headers.authorization))
    const credentials = { crm: { hosts: [host], basic: { user: 'ann', password: 'sesame' } } }
    expect((await send({ allow: [host], credentials }, url, { options })).ok).toBe('Basic [secret]')
    expect(seen[0].headers.authorization).toBe(`Basic ${btoa('ann:sesame')}`)
  })

  test('goes to no other host, and follows no redirect to one', async () => {
    const other = await webServer((_, response) => empty(response))
    const { url, host } = await webServer((request, response) =>
      response.writeHead(307, { location: other.url + request.url }).end(),
    )
    expect(await send(crm(host), other.url, { options })).toMatchObject({ code: 'HOST_NOT_ALLOWED' })
    expect(other.seen).toEqual([])
    await send(crm(host), `${url}/?page=2`, { options, headers: { cookie: 'own-secret', accept: 'text/csv' } })
    expect(other.seen).toMatchObject([{ url: '/?page=2', headers: { accept: 'text/csv' } }])
    expect(JSON.stringify(other.seen)).not.toMatch(/sesame|secret/)
  })

  test('that is unknown stops the call', async () => {
    const { url, host, seen } = await webServer((_, response) => empty(response))
    expect((await send(crm(host), url, { options: { credential: 'crn' } })).fail).toContain('Did you mean "crm"?')
    expect(seen).toEqual([])
  })

  test('is sent unencrypted only where its hosts say so', () => {
    const sign = (hosts) => () =>
      createSigner('crm', { hosts, bearer: 'b' }).sign(new URL('http://example.com'), new Headers())
    expect(sign(['example.com'])).toThrow('not sent unencrypted')
    expect(sign(['http://example.com'])).not.toThrow()
  })
})
