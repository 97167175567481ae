// An MCP server from the SDK, whose list of tools has two pages. Run as a program, it speaks over stdio.
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js'

const says = (...texts) => ({ content: texts.map((text) => ({ type: 'text', text })) })

export function toolServer(more = {}) {
  const tools = {
    add: ({ a, b }) => ({ ...says(String(a + b)), structuredContent: { sum: a + b } }),
    lines: () => says('one', 'two'),
    nothing: () => says(),
    picture: () => ({ content: [{ type: 'image', data: 'AAAA', mimeType: 'image/png' }] }),
    broken: ({ say = 'The disk is full.' }) => ({ ...says(say), isError: true }),
    'files.read': (_, { _meta }) => says(_meta['stepfold/request-id']),
    ...more,
  }
  const server = new Server({ name: 'test', version: '1' }, { capabilities: { tools: {} } })
  const listed = Object.keys(tools).map((name) => ({
    name,
    description: `Does ${name}.`,
    inputSchema: { type: 'object' },
  }))
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) =>
    params?.cursor ? { tools: listed.slice(2) } : { tools: listed.slice(0, 2), nextCursor: 'rest' },
  )
  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => {
    if (!Object.hasOwn(tools, params.name)) throw new McpError(ErrorCode.InvalidParams, `Unknown tool ${params.name}`)
    return tools[params.name](params.arguments, extra)
  })
  return server
}

if (process.argv[2] === 'stdio')
  await toolServer({
    self: () => ({ content: [], structuredContent: { pid: process.pid, env: process.env } }),
    crash: () => new Promise(() => process.stderr.write(`Bad token ${process.env.API_TOKEN}\n`, () => process.exit(1))),
  }).connect(new StdioServerTransport())
