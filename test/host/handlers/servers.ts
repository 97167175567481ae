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

/** Speaks OpenAI's chat protocol. A reply is a text, a message, or a function of the body and the response. */
export async function modelServer(...replies) {
  const bodies = []
  const server = await webServer(({ url, body }, response) => {
    if (url !== '/v1/chat/completions') return json(response, { error: { message: 'No such route.' } }, 404)
    const sent = JSON.parse(body)
    const next = replies[Math.min(bodies.push(sent), replies.length) - 1]
    const reply = typeof next === 'function' ? next(sent, response) : next
    if (reply === undefined || reply === response) return undefined
    const {
      calls,
      finish = calls ? 'tool_calls' : 'stop',
      ...message
    } = typeof reply === 'string' ? { content: reply } : reply
    const tool_calls = calls?.map(([name, given], index) => ({
      id: `call_${bodies.length}_${index}`,
      type: 'function',
      function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
    }))
    return json(response, {
      id: 'chat',
      model: sent.model,
      choices: [
        { index: 0, finish_reason: finish, message: { role: 'assistant', content: null, tool_calls, ...message } },
      ],
      usage: { prompt_tokens: 7, completion_tokens: 3, total_tokens: 10 },
    })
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
