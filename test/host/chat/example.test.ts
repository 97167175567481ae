// docs/examples/chat.js, as a process of its own, between the AI SDK's client and a local model server.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test, vi } from 'vitest'
import { modelServer, startStream } from '../handlers/servers.js'
import { answerApproval, createChat, shown } from './client.js'

const example = fileURLToPath(new URL('../../../docs/examples/chat.js', import.meta.url))
const until = (check) => vi.waitFor(check, 60_000)

test('it has under 60 lines', () => expect(readFileSync(example, 'utf8').split('\n').length).toBeLessThan(60))

test('a chat with an approval survives a kill in mid-answer, and refunds once', { timeout: 180_000 }, async () => {
  const { baseURL, bodies } = await modelServer(
    { calls: [['findOrder', { order: 'A1' }]] },
    { calls: [['refund', { order: 'A1', amount: 42 }]] },
    (_, response) => startStream(response, 'I have'),
    'I have refunded it.',
  )
  const folder = mkdtempSync(join(tmpdir(), 'stepfold-chat-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  let printed = ''
  let url
  async function startServer() {
    const env = { OPENAI_BASE_URL: baseURL, OPENAI_MODEL: 'small', DATABASE: join(folder, 'chat.db'), PORT: '0' }
    const server = spawn(process.execPath, [example], { env, stdio: ['ignore', 'pipe', 'inherit'] })
    onTestFinished(() => void server.kill('SIGKILL'))
    const from = printed.length
    server.stdout.on('data', (text) => (printed += text))
    url = await until(() => /http:\S+(?=\n)/.exec(printed.slice(from))[0])
    return server
  }

  const first = await startServer()
  const chat = createChat({ fetch: (_, init) => fetch(url, init) })
  await chat.sendMessage({ text: 'Order A1 never came.' })
  const found = ['step-start', 'tool-findOrder output-available', 'step-start']
  expect(shown(chat)).toEqual([...found, 'tool-refund approval-requested'])
  expect(printed).not.toContain('Refunded')

  await answerApproval(chat, true)
  const answering = chat.sendMessage()
  await until(() => expect(shown(chat).at(-1)).toBe('I have'))
  first.kill('SIGKILL')
  await Promise.all([answering, once(first, 'close')])
  expect(chat.status).toBe('error')

  await startServer()
  await chat.regenerate()
  expect(chat.status).toBe('ready')
  expect(shown(chat)).toEqual([...found, 'tool-refund output-available', 'step-start', 'I have refunded it.'])
  expect(printed.match(/Refunded 42 for A1/g)).toHaveLength(1)
  expect(bodies).toHaveLength(4)
  await until(() => expect(printed).toMatch(/execute_tool refund[^]*chat small[^]*invoke_workflow support/))
  expect(printed).not.toContain('never came')
})
