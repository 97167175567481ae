// Node's `fetch` unpacks a compressed body that is cut short without a word, and never shows the packed bytes.
// Its dispatcher sees them, so they are kept and unpacked once more, strictly.
import type * as Zlib from 'node:zlib'
import { HandlerError } from '../../handler.js'

interface DispatchHandler {
  onData?: (chunk: Uint8Array<ArrayBuffer>) => boolean
}
interface Dispatcher {
  readonly dispatch: (options: unknown, handler: DispatchHandler) => boolean
}

/** Where `fetch` finds the dispatcher that it uses by default, which may be a proxy's. Other runtimes have none. */
const GLOBAL_DISPATCHER = Symbol.for('undici.globalDispatcher.1')

export interface CompressionWatch {
  /** To be given to `fetch`. */
  readonly init: object
  /** Call it once the body has been read. */
  readonly checkWhole: (response: Response) => void
}

/** Each throws on a body that is cut short. Some servers send `deflate` without its zlib header. */
function findUnpacker(format: string, [first = 0]: Uint8Array): typeof Zlib.gunzipSync | undefined {
  const zlib = process.getBuiltinModule('node:zlib')
  if (format === 'deflate') return (first & 0x0f) === 8 ? zlib.inflateSync : zlib.inflateRawSync
  return format === 'br' ? zlib.brotliDecompressSync : /^(x-)?gzip$/.test(format) ? zlib.gunzipSync : undefined
}

export function watchCompressed(sent: Headers): CompressionWatch {
  const inner = Reflect.get(globalThis, GLOBAL_DISPATCHER) as Dispatcher | undefined
  const packed: Uint8Array<ArrayBuffer>[] = []
  const dispatcher: Dispatcher | undefined = inner && {
    dispatch(options, handler) {
      const { onData } = handler
      if (onData) handler.onData = (chunk) => (packed.push(chunk), onData.call(handler, chunk))
      return inner.dispatch(options, handler)
    },
  }
  const headers = new Headers(sent)
  // `fetch` may ask for Zstandard too, which cannot be checked.
  if (!headers.has('accept-encoding') && !headers.has('range')) headers.set('accept-encoding', 'gzip, br')
  return {
    init: { headers, dispatcher },
    checkWhole(response) {
      const format = response.headers.get('content-encoding')?.split(',').at(-1)?.trim().toLowerCase() ?? ''
      const unpack = packed[0] && findUnpacker(format, packed[0])
      try {
        unpack?.(Buffer.concat(packed))
      } catch {
        throw new HandlerError(`The response's ${format} body is cut short.`, { code: 'RESPONSE_INVALID' })
      }
    },
  }
}
