// Asking the person at the terminal.
import { createInterface } from 'node:readline'
import * as E from 'fp-ts/lib/Either.js'
import { acceptAnswer, type Asker } from '../../machine/answers.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Program } from '../../machine/model/graph.js'
import type { Fault } from '../../value/fault.js'
import { parseJson } from '../../value/parse-json.js'
import { print } from '../../value/print.js'
import { brief, named, say } from '../output/terminal.js'

/** What a typed text may stand for, likeliest first. */
function listReadings(text: string, parse: (text: string) => unknown): unknown[] {
  if (/^(y|yes|n|no)$/i.test(text.trim())) return [text, /y/i.test(text)]
  try {
    return [text, parse(text)]
  } catch {
    return [text]
  }
}

/** These nodes would accept any text as an answer, and then fail because it is not JSON. */
const wantsJson = ({ kind, payload }: Request): boolean =>
  kind === 'retrieve' || kind === 'decision' || (kind !== 'human' && payload['schema'] !== undefined)

/** A typed answer is text, unless the node needs more than that: then it is JSON, or yes or no. */
export function acceptTyped(program: Program, asker: Asker, text: string): E.Either<Fault, Answer> {
  const readings = listReadings(text, program.dialect === 'native' ? parseJson : JSON.parse)
  const tried = (wantsJson(asker.request) ? readings.reverse() : readings).map((ok) =>
    acceptAnswer(program, asker, { ok }),
  )
  return tried.reduce((earlier, later) => (E.isRight(earlier) ? earlier : later))
}

export const isInteractive = (): boolean => process.stdin.isTTY && process.stdout.isTTY

/** Asks until the answer is accepted. Undefined if the person ends the input instead, or the signal is aborted. */
export async function askPerson(program: Program, asker: Asker, signal?: AbortSignal): Promise<Answer | undefined> {
  const { node, payload } = asker.request
  say(`\n${named(node)}: ${print(payload['prompt'])}`)
  if (payload['schema'] !== undefined) say(`(The answer must fit ${brief(payload['schema'], 300)}.)`)
  const lines = createInterface({ input: process.stdin, output: process.stdout, prompt: '> ', signal })
  // While it reads a line, Ctrl-C is a key, not a signal.
  lines.once('SIGINT', () => (lines.close(), process.emit('SIGINT')))
  try {
    lines.prompt()
    for await (const line of lines) {
      const answer = acceptTyped(program, asker, line)
      if (E.isRight(answer)) return answer.right
      say(answer.left.message)
      lines.prompt()
    }
    say()
    return undefined
  } finally {
    lines.close()
  }
}
