// Z3, from the package z3-solver. It is loaded once, on first need, and runs one script at a time.
import type { OpenSolver } from './solver.js'

type Loaded = Awaited<ReturnType<typeof import('z3-solver').init>>

/** The part of the WebAssembly module that running a script needs. */
interface Emscripten {
  readonly HEAPU8: Uint8Array
  readonly _malloc: (bytes: number) => number
  readonly _free: (address: number) => void
  readonly _async_Z3_eval_smtlib2_string: (context: unknown, address: number) => void
  readonly async_call: (start: () => void) => Promise<string>
}

const MOST_MEGABYTES = 640
/** Z3 misses an interrupt that comes between two commands, so it is repeated. */
const INTERRUPT_EVERY_MS = 20

let loading: Promise<Loaded> | undefined
let queue: Promise<unknown> = Promise.resolve()

async function loadZ3(): Promise<Loaded> {
  const { init } = await import('z3-solver').catch((cause: unknown) => {
    const message = 'Verifying needs z3-solver, which stepfold does not install by itself. Run: npm install z3-solver@5'
    throw Object.assign(new Error(message, { cause }), { code: 'PEER_MISSING' })
  })
  const loaded = await init()
  loaded.Z3.global_param_set('memory_max_size', String(MOST_MEGABYTES))
  return loaded
}

function enqueue<A>(work: () => A | Promise<A>): Promise<A> {
  const result = queue.then(work)
  queue = result.catch(() => undefined)
  return result
}

// The package's own `eval_smtlib2_string` leaves the script on a stack that is reused while Z3's thread still reads it,
// which now and then garbles it. So the script is put on the heap.
async function evaluate(em: Emscripten, context: unknown, commands: string): Promise<string> {
  const bytes = new TextEncoder().encode(`${commands}\0`)
  const address = em._malloc(bytes.length)
  em.HEAPU8.set(bytes, address)
  try {
    return await em.async_call(() => em._async_Z3_eval_smtlib2_string(context, address))
  } finally {
    em._free(address)
  }
}

export const openZ3: OpenSolver = async () => {
  const loaded = await (loading ??= loadZ3())
  const { Z3 } = loaded
  let context: ReturnType<typeof Z3.mk_context> | undefined

  function createContext(): NonNullable<typeof context> {
    const config = Z3.mk_config()
    const created = Z3.mk_context(config)
    Z3.del_config(config)
    return created
  }

  async function runNow(commands: string, signal: AbortSignal): Promise<string | undefined> {
    if (signal.aborted) return undefined
    const own = (context ??= createContext())
    const watch = setInterval(() => signal.aborted && Z3.interrupt(own), INTERRUPT_EVERY_MS)
    try {
      const output = await evaluate(loaded.em as Emscripten, own, commands)
      return signal.aborted ? undefined : output
    } finally {
      clearInterval(watch)
    }
  }

  return {
    run: (commands, signal) =>
      new Promise((resolve, reject) => {
        const stop = (): void => resolve(undefined)
        if (signal.aborted) return stop()
        signal.addEventListener('abort', stop)
        void enqueue(() => runNow(commands, signal))
          .then(resolve, reject)
          .finally(() => signal.removeEventListener('abort', stop))
      }),
    close: () => void enqueue(() => context && Z3.del_context(context)),
  }
}
