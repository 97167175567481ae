// Asks the server whether the invariants hold. The solver runs there, not in the page.
import * as E from 'fp-ts/lib/Either.js'
import { type Fault, messageOf } from '../../value/fault.js'
import type { Verification } from '../../verify/verify.js'
import type { Analysis } from '../model/analysis.js'

export type Verdicts = E.Either<Fault, Verification>

/** The request waits until typing has paused, since each one starts the solver. */
const PAUSE_MS = 500

const SERVER_GONE =
  'The playground’s server, which runs the solver, does not answer. Start it again with: npx stepfold play'

/** The last verdicts that came, and the fingerprint of their workflow. */
let known: { readonly fingerprint: string; readonly verdicts: Verdicts } | undefined

async function post({ source, options }: Analysis, signal: AbortSignal): Promise<Verdicts> {
  const body = JSON.stringify({ document: source?.value, ...options })
  const response = await fetch('verify', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
    signal,
  })
  if (!response.ok) return E.left({ code: 'VERIFY_FAILED', message: await response.text() })
  const reply = (await response.json()) as Verification | { fault: Fault }
  return 'fault' in reply ? E.left(reply.fault) : E.right(reply)
}

/** Gives a function that cancels the request. */
export function requestVerdicts(analysis: Analysis, done: (verdicts: Verdicts) => void): () => void {
  const fingerprint = analysis.program?.fingerprint ?? ''
  const controller = new AbortController()
  async function ask(): Promise<void> {
    const verdicts = await post(analysis, controller.signal).catch((thrown: unknown): Verdicts =>
      E.left({ code: 'VERIFY_FAILED', message: thrown instanceof TypeError ? SERVER_GONE : messageOf(thrown) }),
    )
    if (controller.signal.aborted) return
    if (E.isRight(verdicts)) known = { fingerprint, verdicts }
    done(verdicts)
  }
  if (known?.fingerprint === fingerprint) done(known.verdicts)
  const timer = known?.fingerprint === fingerprint ? undefined : setTimeout(() => void ask(), PAUSE_MS)
  return () => {
    clearTimeout(timer)
    controller.abort()
  }
}
