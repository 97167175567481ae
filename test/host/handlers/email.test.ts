import { createTransport } from 'nodemailer'
import { expect, test, vi } from 'vitest'
import { emailHandler } from '../../../src/host/handlers/email.js'
import { call } from './call.js'
import { mailServer, refusal } from './servers.js'

const send = (transport, more, options) =>
  call(
    emailHandler({ transport, from: 'Shop <shop@example.com>' }),
    { to: 'ann@example.com', subject: 'Hello', body: '<b>Hi</b>', ...more },
    options,
  )

test('every recipient gets the mail, and none sees the bcc', async () => {
  const { url, mails } = await mailServer()
  const { ok } = await send(url, {
    to: '"Lee, Ann" <ann@example.com>, bo@example.com',
    cc: ['cy@example.com'],
    bcc: ['di@example.com'],
    reply_to: ['help@example.com'],
  })
  expect(ok).toMatchObject({ sent: true, to: ['ann@example.com', 'bo@example.com'], rejected: [] })
  expect(mails[0].to).toEqual(['ann@example.com', 'bo@example.com', 'cy@example.com', 'di@example.com'])
  for (const line of [
    'Reply-To: help@example.com',
    'Content-Type: text/plain',
    `Message-ID: ${ok.message_id}`,
    '<b>Hi</b>',
  ])
    expect(mails[0].raw).toContain(line)
  expect(mails[0].raw).not.toContain('di@example.com')
})

test('the format may be html, and the transporter your own', async () => {
  const { url, mails } = await mailServer()
  await send(createTransport(url), { to: ['ann@example.com'], options: { format: 'html' } })
  expect(mails[0].raw).toContain('Content-Type: text/html')
})

test('the Message-ID follows from the id of the request', async () => {
  const { url } = await mailServer()
  const [a, b, again] = await Promise.all(
    ['a', 'b', 'a'].map(async (id) => (await send(url, {}, { id })).ok.message_id),
  )
  expect(a).toMatch(/^<[\da-f]{32}@example\.com>$/)
  expect([again === a, b === a]).toEqual([true, false])
})

test('a mail that some recipients took is an answer, which names the others', async () => {
  const { url } = await mailServer()
  expect(await send(url, { to: 'ann@example.com, gone@example.com, full@example.com' })).toMatchObject({
    ok: { sent: true, rejected: ['gone@example.com', 'full@example.com'] },
    meta: { rejections: [{ address: 'gone@example.com', code: 550 }, { code: 452 }] },
  })
})

test.each([
  ['gone@example.com', 'SMTP_550', false],
  ['full@example.com', 'SMTP_452', undefined],
  ['full@example.com, gone@example.com', 'SMTP_452', undefined],
  ['ann@example.com, bob', 'REQUEST_INVALID', false],
  ['', 'REQUEST_INVALID', false],
])('a mail to %j fails with %s', async (to, code, retry) => {
  const { url, mails } = await mailServer()
  expect(await send(url, { to })).toEqual({ code, retry, fail: expect.any(String) })
  expect(mails).toEqual([])
})

test('a refused password is final, and is not repeated', async () => {
  const { port } = await mailServer({
    onAuth: ({ username, password }, _, done) =>
      done(refusal(535, `Not ${password}, nor ${btoa(`\0${username}\0${password}`)}`)),
  })
  for (const transport of [
    `smtp://ann%40example.com:p%40ss@127.0.0.1:${port}`,
    { host: '127.0.0.1', port, auth: { user: 'ann', pass: 'p@ss' } },
  ])
    expect(await send(transport)).toEqual({
      code: 'SMTP_535',
      retry: false,
      fail: expect.stringContaining('Not [secret], nor [secret]'),
    })
})

test('an abort ends the connection', async () => {
  const stop = new AbortController()
  const onClose = vi.fn()
  const { url, mails } = await mailServer({ onMailFrom: () => stop.abort(new Error('Withdrawn.')), onClose })
  expect(await send(url, {}, { signal: stop.signal })).toEqual({ fail: 'Withdrawn.' })
  await vi.waitFor(() => expect(onClose).toHaveBeenCalled(), 20_000)
  expect(mails).toEqual([])
})

test('a dry run sends nothing, and needs no server', async () => {
  expect((await send(undefined, { options: { dry_run: true } })).ok).toMatchObject({
    sent: false,
    dry_run: true,
    preview: '<b>Hi</b>',
  })
})

test.each(['a@x.test\nb@x.test', 'a@x.test b@x.test', 'Ann <a@x.test>\r\nBo <b@x.test>'])(
  'no address of %j is lost',
  async (to) => {
    const answer = await send(undefined, { to, options: { dry_run: true } })
    expect(answer.ok?.to ?? answer.code).toBeOneOf(['REQUEST_INVALID', ['a@x.test', 'b@x.test']])
  },
)
