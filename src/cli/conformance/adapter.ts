// Another runtime, as a program that speaks the adapter protocol. Its answers are read in order, so whatever goes
// wrong belongs to the oldest case that it has not answered.
import * as E from 'fp-ts/lib/Either.js'
import * as J from 'fp-ts/lib/Json.js'
import { answerCase } from '../../conformance/evaluate-case.js'
import type { Runtime } from '../../conformance/run-cases.js'
import { copyJson } from '../../value/copy-json.js'
import { isObject, type JsonObject, quote } from '../../value/json.js'
import { MAX_NESTING } from '../../value/measure.js'
import { misuse } from '../command.js'
import { brief, escapeControls } from '../output/terminal.js'
import { launch, type Process } from './process.js'

export const ADAPTER_FLAGS = {
  adapter: { value: 'CMD', help: 'the shell command that starts the adapter (default: this interpreter)' },
  timeout: { value: 'SECONDS', help: 'how long the adapter may take over one case (default: 10)' },
} as const

/** How long an answer is still waited for after a stray line. If it comes, the adapter need not be restarted. */
const GRACE_MS = 1000
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

const LATE = Symbol('late')

async function before<A>(deadline: number, work: Promise<A>): Promise<A | typeof LATE> {
  if (Date.now() >= deadline) return LATE
  let timer: NodeJS.Timeout | undefined
  const late = new Promise<typeof LATE>((resolve) => (timer = setTimeout(resolve, deadline - Date.now(), LATE)))
  return Promise.race([work, late]).finally(() => clearTimeout(timer))
}

function parseAnswer(line: string): JsonObject | undefined {
  const value = E.flatMap(J.parse(line), (parsed) => copyJson(parsed, '', '', 2 * MAX_NESTING))
  return E.isRight(value) && isObject(value.right) && 'id' in value.right ? value.right : undefined
}

/** With an answer the adapter need not be restarted, even if there was trouble too. */
interface Exchange {
  readonly answer?: JsonObject
  readonly trouble?: string
}

async function readAnswer(
  program: Process,
  question: JsonObject,
  seconds: number,
  isFirst: boolean,
): Promise<Exchange> {
  let deadline = Date.now() + seconds * 1000
  let stray: string | undefined
  for (;;) {
    const line = await before(deadline, program.nextLine())
    if (line === LATE)
      return {
        trouble:
          stray ??
          `The adapter gave no answer in ${seconds} s. Does it flush each line? If it is slow, raise --timeout.`,
      }
    if (line === undefined) {
      const end = await before(Date.now() + GRACE_MS, program.ended)
      return { trouble: stray ?? `The adapter ${end === LATE ? 'closed its output' : end} without an answer.` }
    }
    const text = line.trim()
    const answer = text.startsWith('{') ? parseAnswer(text) : undefined
    if (answer && answer['id'] === question['id']) return { answer, trouble: stray }
    if (answer)
      return {
        trouble: `The adapter answered the id ${brief(answer['id'] ?? null)}, not this one. It must answer each case once, in order.`,
      }
    if (text === '' || stray) continue
    stray = `The adapter printed ${quote(text)}, which is no JSON object with an "id". Logs belong on standard error.`
    // A banner may come long before a program is ready.
    if (!isFirst) deadline = Math.min(deadline, Date.now() + GRACE_MS)
  }
}

function readSeconds(written = '10'): number {
  const seconds = Number(written)
  return seconds > 0 && seconds <= 86_400
    ? seconds
    : misuse(`--timeout takes seconds, above 0 and up to 86400; found ${quote(written)}.`)
}

/** Does some work with the runtime that the flags name. An adapter is restarted after trouble, and never outlives us. */
export async function withRuntime<A>(
  { adapter: command, timeout }: { readonly adapter?: string; readonly timeout?: string },
  work: (runtime: Runtime) => Promise<A>,
): Promise<A> {
  const seconds = readSeconds(timeout)
  if (command === undefined) return work(answerCase)
  if (command.trim() === '') misuse('--adapter needs a command, such as --adapter "python3 adapter.py".')
  let running: Process | undefined

  function kill(): void {
    running?.kill()
    running = undefined
  }
  function onSignal(signal: NodeJS.Signals): void {
    kill()
    process.kill(process.pid, signal)
  }
  process.once('exit', kill)
  for (const signal of SIGNALS) process.once(signal, onSignal)

  async function receive(program: Process, question: JsonObject, isFirst: boolean): Promise<JsonObject> {
    if (program !== running) throw new Error('The adapter was stopped after trouble with an earlier case.')
    const { answer, trouble } = await readAnswer(program, question, seconds, isFirst)
    if (answer && !trouble) return answer
    const errors = answer ? '' : program.standardError()
    if (!answer) kill()
    throw new Error(errors ? `${trouble} Its standard error ended:\n${errors}` : trouble)
  }

  let lastAnswer: Promise<unknown> = Promise.resolve()

  /** Sends the case at once, even if earlier ones are still unanswered. */
  const ask = (question: JsonObject): Promise<JsonObject> => {
    const isFirst = !running
    const program = (running ??= launch(command))
    program.send(escapeControls(JSON.stringify(question)))
    const answer = lastAnswer.then(() => receive(program, question, isFirst))
    lastAnswer = answer.catch(() => undefined)
    return answer
  }

  try {
    return await work(ask)
  } finally {
    running?.endInput()
    if (running) await before(Date.now() + GRACE_MS, running.ended)
    kill()
    process.off('exit', kill)
    for (const signal of SIGNALS) process.off(signal, onSignal)
  }
}
