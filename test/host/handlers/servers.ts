// Real servers on the loopback address, each stopped when its test ends.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { buffer, text } from 'node:stream/consumers'
import { SMTPServer } from 'smtp-server'
import { onTestFinished } from 'vitest'

export async function webServer(respond) {
  const seen = []
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request
    const one = { method, url, headers, body: (await buffer(request)).toString(), closed: once(response, 'close') }
    seen.push(one)
    await respond(one, response, request)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  const host = `127.0.0.1:${server.address().port}`
  return { host, url: `http://${host}`, seen, server }
}

export const json = (response, value, status = 200, headers = {}) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value))

export const sendEvent = (response, value) => response.write(`data: ${JSON.stringify(value)}\n\n`)

/** Begins a stream with these texts, and leaves it open. */
export function startStream(response, ...texts) {
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  for (const content of texts) sendEvent(response, { choices: [{ delta: { content } }] })
  return response
}

/** Sends a message word by word. */
function streamMessage(response, { content, tool_calls = [], ...rest }, finish_reason, completion) {
  sendEvent(startStream(response), { ...completion, usage: null, choices: [{ delta: rest }] })
  const words = (content?.match(/\s*\S+/g) ?? []).map((word) => ({ content: word }))
  for (const delta of [...words, ...tool_calls.map((call, index) => ({ tool_calls: [{ index, ...call }] }))])
    sendEvent(response, { choices: [{ delta }] })
  sendEvent(response, { ...completion, choices: [{ delta: {}, finish_reason }] })
  return response.end('data: [DONE]\n\n')
}

/** Speaks OpenAI's chat protocol. A reply is a text, a message, or a function of the body and the response. */
export async function modelServer(...replies) {
  const bodies = []
  const server = await webServer(async ({ url, body }, response) => {
    if (url !== '/v1/chat/completions') return json(response, { error: { message: 'No such route.' } }, 404)
    const sent = JSON.parse(body)
    const next = replies[Math.min(bodies.push(sent), replies.length) - 1]
    const reply = typeof next === 'function' ? await next(sent, response) : next
    if (reply === undefined || reply === response) return undefined
    const {
      calls,
      finish = calls ? 'tool_calls' : 'stop',
      ...message
    } = typeof reply === 'string' ? { content: reply } : reply
    const tool_calls = calls?.map(([name, given, more], index) => ({
      id: `call_${bodies.length}_${index}`,
      ...more,
      type: 'function',
      function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
    }))
    const whole = { role: 'assistant', content: null, tool_calls, ...message }
    const completion = {
      id: 'chat',
      model: sent.model,
      usage: { prompt_tokens: 7, completion_tokens: 3, total_tokens: 10 },
    }
    if (sent.stream) return streamMessage(response, whole, finish, completion)
    return json(response, { ...completion, choices: [{ index: 0, finish_reason: finish, message: whole }] })
  })
  return { ...server, bodies, baseURL: `${server.url}/v1` }
}

export const refusal = (responseCode, message) => Object.assign(new Error(message), { responseCode })

/** Knows no `gone@`, and has no room for `full@`. */
export async function mailServer(options = {}) {
  const mails = []
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    disabledCommands: ['STARTTLS'],
    closeTimeout: 1,
    onRcptTo: ({ address }, _, done) =>
      done(
        address.startsWith('gone@')
          ? refusal(550, 'No such user')
          : address.startsWith('full@')
            ? refusal(452, 'Mailbox full')
            : null,
      ),
    async onData(stream, { envelope, user }, done) {
      mails.push({ user, to: envelope.rcptTo.map(({ address }) => address), raw: await text(stream) })
      done()
    },
    ...options,
  })
  server.on('error', () => {})
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close())
  const { port } = server.server.address()
  return { mails, port, url: `smtp://127.0.0.1:${port}` }
}
