// Mends what the MCP SDK would lose as it reads a server's messages: large integers, and the end of a stream.
import { isObject } from '../../../value/json.js'
import { parseExactly, quoteLargeIntegers } from '../parse-json.js'

export const CONNECTION_CLOSED = -32000

/** What the SDK's stdio transport has of the messages that it has not yet read. */
interface ReadBuffer {
  _buffer?: Buffer
  readMessage(): unknown
}

/** The transport has no hook between a line and its `JSON.parse`, so the line is rewritten in its buffer. */
export function keepLargeIntegers(transport: object): void {
  const buffer = Reflect.get(transport, '_readBuffer') as ReadBuffer
  const readMessage = buffer.readMessage.bind(buffer)
  buffer.readMessage = () => {
    const end = buffer._buffer?.indexOf('\n') ?? -1
    if (!buffer._buffer || end < 0) return readMessage()
    const line = buffer._buffer.toString('utf8', 0, end)
    const exact = quoteLargeIntegers(line)
    if (exact !== line) buffer._buffer = Buffer.concat([Buffer.from(exact), buffer._buffer.subarray(end)])
    return readMessage()
  }
}

/** Passes server-sent events on. If they end and cannot be resumed, it answers the request with an error. */
function mendEvents(requestId: unknown, rewrite: (json: string) => string): TransformStream<string, string> {
  let rest = ''
  let canResume = false
  return new TransformStream({
    transform(text, out) {
      const lines = text.split('\n')
      lines[0] = rest + lines[0]
      rest = lines.pop() ?? ''
      canResume ||= lines.some((line) => /^id: ?\S/.test(line))
      for (const line of lines) out.enqueue(`${line.replace(/(?<=^data:).+/, rewrite)}\n`)
    },
    flush(out) {
      if (requestId === undefined || canResume) return
      // The client ignores this if the request has had its reply.
      const error = { code: CONNECTION_CLOSED, message: 'Connection closed' }
      out.enqueue(`${rest}\n\ndata: ${JSON.stringify({ jsonrpc: '2.0', id: requestId, error })}\n\n`)
    },
  })
}

/** The `fetch` of the SDK's HTTP transport. */
export const fetchForMcp =
  (isExact: boolean) =>
  async (url: string | URL, init?: RequestInit): Promise<Response> => {
    const response = await fetch(url, init)
    const type = response.headers.get('content-type') ?? ''
    const rewrite = isExact ? quoteLargeIntegers : (json: string): string => json
    if (response.status !== 200 || !response.body) return response
    if (!type.includes('text/event-stream')) return new Response(rewrite(await response.text()), response)
    const sent = typeof init?.body === 'string' ? parseExactly(init.body) : undefined
    const events = mendEvents(isObject(sent) && 'method' in sent ? sent['id'] : undefined, rewrite)
    const { readable, writable } = new TextDecoderStream()
    // A stream whose connection is cut ends as any other does.
    response.body
      .pipeTo(writable, { preventAbort: true })
      .catch(() => writable.close())
      .catch(() => undefined)
    return new Response(readable.pipeThrough(events).pipeThrough(new TextEncoderStream()), response)
  }
