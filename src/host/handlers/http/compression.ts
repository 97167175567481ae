// Node's `fetch` unpacks a compressed body that is cut short without a word, and never shows the packed bytes.
// Its dispatcher sees them, so they are kept and unpacked once more, strictly.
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
  readonly checkWhole: (response: Response) => Promise<void>
}

/** The format of a `DecompressionStream`. Some servers send `deflate` without its zlib header. */
function detectFormat(encoding: string, [first = 0]: Uint8Array): 'gzip' | 'deflate' | undefined {
  if (/(?:^|[\s,])(?:x-)?gzip$/i.test(encoding)) return 'gzip'
  return /(?:^|[\s,])deflate$/i.test(encoding) && (first & 0x0f) === 8 ? 'deflate' : undefined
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
  // `fetch` would ask for Brotli too, which cannot be checked.
  if (!headers.has('accept-encoding') && !headers.has('range')) headers.set('accept-encoding', 'gzip')
  return {
    init: { headers, dispatcher },
    async checkWhole(response) {
      const format = packed[0] && detectFormat(response.headers.get('content-encoding') ?? '', packed[0])
      if (!format) return
      const unpacked = new Blob(packed).stream().pipeThrough(new DecompressionStream(format))
      await unpacked.pipeTo(new WritableStream()).catch(() => {
        throw new HandlerError(`The response's ${format} body is cut short.`, { code: 'RESPONSE_INVALID' })
      })
    },
  }
}
