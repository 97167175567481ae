// The config of the workers under test. Each call is logged, and `stall` hangs until the test lets it go.
import { appendFileSync, existsSync } from 'node:fs'
import { HandlerError } from 'stepfold/host'
import example from '../../../docs/examples/support.config.js'

const log = (entry) => process.env.CALLS && appendFileSync(process.env.CALLS, `${JSON.stringify(entry)}\n`)

const tools = {
  work: ({ payload }) => payload.arguments.n * 2,
  mine: () => 'called',
  flaky: ({ id }) => (id.endsWith(':1') ? Promise.reject(new Error('once')) : 'mended'),
  broken: () => Promise.reject(new HandlerError('always', { code: 'BROKEN' })),
  large: ({ payload }) => 'x'.repeat(payload.arguments.length),
  hang: ({ id }, { signal }) => new Promise(() => signal.addEventListener('abort', () => log({ aborted: id }))),
  stall: () => (process.env.CALLS && !existsSync(`${process.env.CALLS}.go`) ? new Promise(() => undefined) : 'went on'),
}

export default {
  handlers: {
    ...example.handlers,
    tool(request, context) {
      log({ id: request.id, node: request.node, key: context.idempotencyKey, pid: process.pid })
      return (tools[request.payload.name] ?? example.handlers.tool)(request, context)
    },
  },
}
