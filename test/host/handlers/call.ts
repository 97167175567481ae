import { callHandler } from '../../../src/host/driver/call-handler.js'

/** The answer that the driver would record. */
export const call = (handler, payload, { id = 'run/node:1', signal = new AbortController().signal } = {}) =>
  callHandler(
    handler,
    { id, node: 'node', kind: 'any', payload },
    { signal, idempotencyKey: id, streaming: false, dialect: 'native', emit: () => undefined },
  )
