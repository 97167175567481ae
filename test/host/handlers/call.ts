import { callHandler } from '../../../src/host/driver/call-handler.js'

/** The answer that the driver would record. */
export const call = (handler, payload, { id = 'run/node:1', signal = new AbortController().signal, ...context } = {}) =>
  callHandler(
    handler,
    { id, node: 'node', kind: 'any', payload },
    { signal, idempotencyKey: id, dialect: 'native', streaming: false, emit: () => undefined, ...context },
  )
