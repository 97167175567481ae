// The server of a chat for the AI SDK's `useChat`: streaming, tools, an approval, SQLite and traces.
// Run it with OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL set. It has no login: put yours in front.
import { createServer } from 'node:http'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { BasicTracerProvider, ConsoleSpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base'
import { tool } from 'ai'
import { chatRoute, durableAgent } from 'stepfold/ai'
import { sqliteRuns } from 'stepfold/sqlite'
import { tracing } from 'stepfold/tracing'
import { z } from 'zod'

const { OPENAI_BASE_URL, OPENAI_API_KEY, OPENAI_MODEL, DATABASE = 'chat.db', PORT = 3000 } = process.env

const agent = durableAgent({
  model: OPENAI_MODEL,
  endpoint: { baseURL: OPENAI_BASE_URL, apiKey: OPENAI_API_KEY },
  system: 'You help the customers of a tea shop.',
  tools: {
    findOrder: tool({
      description: 'Looks an order up.',
      inputSchema: z.object({ order: z.string() }),
      execute: ({ order }) => ({ order, total: 42, status: 'lost' }),
    }),
    refund: tool({
      description: 'Refunds an order.',
      inputSchema: z.object({ order: z.string(), amount: z.number().positive() }),
      needsApproval: true,
      execute({ order, amount }, { idempotencyKey }) {
        console.log(`Refunded ${amount} for ${order}, under the key ${idempotencyKey}`)
        return { refunded: amount }
      },
    }),
  },
})

const traces = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(new ConsoleSpanExporter())] })

// In Next.js or Hono, this is the whole route.
const POST = chatRoute(agent, {
  store: sqliteRuns(DATABASE).store,
  observers: [tracing({ name: 'support', tracer: traces.getTracer('chat') })],
})

async function serve(incoming, outgoing) {
  const response = await POST(new Request('http://chat/', { method: 'POST', body: incoming, duplex: 'half' }))
  outgoing.writeHead(response.status, Object.fromEntries(response.headers))
  await pipeline(Readable.fromWeb(response.body), outgoing)
}

const server = createServer((incoming, outgoing) => serve(incoming, outgoing).catch(() => outgoing.destroy()))
server.listen(PORT, '127.0.0.1', () => console.log(`Listening on http://127.0.0.1:${server.address().port}`))
