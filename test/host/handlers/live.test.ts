import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { expect, onTestFinished, test, vi } from 'vitest'
import { parse } from 'yaml'
import { load, orThrow, start } from '../../../src/api/index.js'
import { liveHandlers } from '../../../src/host/handlers/live.js'
import { drive } from '../../../src/host/index.js'
import { call } from './call.js'
import { json, mailServer, modelServer, sendEvent, startStream, webServer } from './servers.js'

const inProject = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url))
const envOf = ({ baseURL }) => ({
  OPENAI_BASE_URL: `${baseURL}/`,
  OPENAI_API_KEY: 'open-sesame',
  OPENAI_MODEL: 'small',
})

async function runLive(document, input, config, env = {}) {
  const { handlers, close } = liveHandlers(config, env)
  onTestFinished(close)
  const program = orThrow(load(document))
  return (await drive(program, orThrow(start(program, input)), { handlers })).run
}

test.each([
  ['llm', { prompt: 'Hi' }, 'OPENAI_MODEL'],
  ['agent', { prompt: 'Hi', model: 'small' }, 'OPENAI_BASE_URL'],
  ['mcp', { server: 's', name: 'add', arguments: {} }, '"mcp" in the config'],
  ['email', { to: 'ann@example.com', subject: '', body: '' }, 'SMTP_URL'],
  ['retrieve', { query: 'tea', top_k: 1 }, 'retrieve.folder'],
  ['tool', { name: 'add', arguments: {} }, '"tools" in the config'],
])('%s says how it is set up', async (kind, payload, advice) => {
  const { handlers } = liveHandlers({}, { OPENAI_API_KEY: 'open-sesame', OPENAI_BASE_URL: '' })
  expect(await call(handlers[kind], payload)).toEqual({
    code: 'NOT_CONFIGURED',
    retry: false,
    fail: expect.stringContaining(advice),
  })
})

test.each([
  [{ http: { alow: [] } }, 'Did you mean "allow"?'],
  [
    { http: { credentials: { crm: { hosts: ['example.com'], bearer: undefined } } } },
    'http.credentials.crm.bearer: Expected',
  ],
  [{ http: { credentials: { crm: 'open-sesame' } } }, 'Expected an object, found text.'],
  [{ mcp: { s: { comand: 'node' } } }, 'mcp.s.comand'],
  [{ ai: { endpoint: { baseURL: 'localhost' } } }, 'ai.endpoint.baseURL'],
  [{ email: { transport: 'localhost' } }, 'smtp://'],
  [{ tools: { add: {} } }, 'tools.add'],
  [{ retrieve: 'docs' }, 'retrieve: Expected an object'],
  [{ secrets: 'open-sesame' }, 'secrets: Expected a list, found text.'],
])('the config %j is refused at once', (config, message) => {
  expect(() => liveHandlers(config, {})).toThrow(message)
})

test("the environment's key goes only to the environment's endpoint", async () => {
  const [ofEnv, own] = [await modelServer('A'), await modelServer('B')]
  const { handlers } = liveHandlers({ ai: { endpoint: { baseURL: own.baseURL } } }, envOf(ofEnv))
  expect((await call(handlers.llm, { prompt: 'Hi' })).ok).toBe('B')
  expect(own.seen[0].headers.authorization).toBeUndefined()
})

test("the config's secrets are masked by every handler, even where a message is cut", async () => {
  const fail = () => Promise.reject(new Error(`${'. '.repeat(497)}open-sesame`))
  const { handlers } = liveHandlers(
    { secrets: ['open-sesame', undefined], tools: { leak: () => ({ a: ['open-sesame'] }), fail } },
    {},
  )
  expect(await call(handlers.tool, { name: 'leak', arguments: {} })).toEqual({ ok: { a: ['[secret]'] } })
  expect((await call(handlers.tool, { name: 'fail', arguments: {} })).fail).not.toContain('open')
})

test('mail goes by SMTP_URL, or by SMTP_HOST and its kin', async () => {
  const { url, port, mails } = await mailServer({
    onAuth: ({ username, password }, _, done) => done(null, { user: `${username}:${password}` }),
  })
  const document = { stepfold: 1, nodes: [{ id: 'a', type: 'email', to: 'ann@example.com' }] }
  for (const env of [
    { SMTP_URL: url },
    { SMTP_HOST: '127.0.0.1', SMTP_PORT: String(port), SMTP_USER: 'shop', SMTP_PASSWORD: 'p@ss' },
  ])
    await runLive(document, {}, {}, { ...env, SMTP_FROM: 'shop@example.com' })
  expect(mails.map(({ user }) => user || null)).toEqual([null, 'shop:p@ss'])
})

test("the manual's tool loop runs", async () => {
  const [, yaml] = /```yaml\n(.*?)```/s.exec(readFileSync(inProject('docs/handlers.md'), 'utf8'))
  const calls = ['Oslo', 'Rome'].map((city) => ['weather', { city }])
  const server = await modelServer({ calls }, ({ messages }) =>
    messages
      .slice(2)
      .map(({ content }) => content)
      .join(' '),
  )
  const run = await runLive(
    parse(yaml),
    { input: 'Where?' },
    { tools: { weather: ({ city }) => `${city}: sun.` } },
    envOf(server),
  )
  expect(run.state.reply).toBe('Oslo: sun. Rome: sun.')
})

test('the paging example waits as long as the server asks, and goes on', async () => {
  const pages = [
    [{ items: [{ id: 1, status: 'open' }], next_cursor: 'b' }],
    ['Busy', 429, { 'retry-after': '0' }],
    [{ items: [{ id: 2 }], next_cursor: null }],
  ]
  const { url, host } = await webServer((_, response) => json(response, ...pages.shift()))
  const document = parse(readFileSync(inProject('spec/examples/paging.yaml'), 'utf8'))
  expect((await runLive(document, { api: url, label: 'a' }, { http: { allow: [host] } })).state.reply).toBe(
    '2 tickets. Open: 1',
  )
})

test('stepfold run --live prints one JSON value, whatever the SDK warns of', async () => {
  const server = await modelServer('Hello')
  const node = {
    id: 'a',
    type: 'llm',
    prompt: 'Hi',
    options: { top_k: 1 },
    set: { said: '{{answer}}', meta: '{{meta}}' },
  }
  const folder = mkdtempSync(join(tmpdir(), 'stepfold-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'a.json'), JSON.stringify({ stepfold: 1, nodes: [node] }))
  const args = [inProject('dist/cli/main.js'), 'run', 'a.json', '--live', '--json']
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: folder, env: envOf(server) })
  expect(JSON.parse(stdout).state).toMatchObject({
    said: 'Hello',
    meta: { usage: { total_tokens: 10 }, warnings: ['unsupported: topK'] },
  })
})

test('stepfold run --live shows tokens as they come, as text', async () => {
  let open
  const server = await modelServer((_, response) => (open = startStream(response, 'One\n', 'two\x1b[2J')))
  const folder = mkdtempSync(join(tmpdir(), 'stepfold-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(
    join(folder, 'a.json'),
    JSON.stringify({ stepfold: 1, nodes: [{ id: 'a', type: 'llm', prompt: 'Hi' }] }),
  )
  const args = [inProject('dist/cli/main.js'), 'run', 'a.json', '--live']
  const command = spawn(process.execPath, args, { cwd: folder, env: envOf(server) })
  onTestFinished(() => void command.kill())
  let shown = ''
  command.stderr.on('data', (text) => (shown += text))
  await vi.waitFor(() => expect(shown).toBe('  a │ One\n  a │ two\\u001b[2J'), 60_000)
  sendEvent(open, { choices: [{ finish_reason: 'stop' }] })
  open.end()
  expect(await once(command, 'close')).toEqual([0, null])
  expect(shown).toMatch(/\n$/)
})
