// What a driven run shows as it goes: the trace, a model's tokens, and on a terminal a line of progress and a person's questions.
import type { QueueOptions } from '../../host/driver/request-queue.js'
import type { HostEvent } from '../../host/observer.js'
import type { Answer } from '../../machine/model/executor.js'
import { askPerson, isInteractive } from '../input/prompt.js'
import { printError, say } from './terminal.js'
import { createTokenPrinter, type TokenPrinter } from './tokens.js'
import { tracer } from './trace.js'

export interface Progress extends Pick<QueueOptions, 'consult'> {
  readonly onEvent: (event: HostEvent) => void
  readonly onChunk: TokenPrinter['onChunk']
  readonly end: () => Promise<void>
}

const ERASE_LINE = '\r\x1b[K'
const REDRAW = 200

export function createProgress(json: boolean | undefined): Progress {
  const working = new Set<string>()
  const began = Date.now()
  let answered = 0
  let drawn = false
  /** The lines that wait while a question is on the screen. */
  let held: (() => void)[] | undefined
  let questions: Promise<unknown> = Promise.resolve()
  let declined = false

  function erase(): void {
    if (drawn) process.stderr.write(ERASE_LINE)
    drawn = false
  }

  function draw(): void {
    if (held || tokens.isMidLine()) return
    const seconds = Math.floor((Date.now() - began) / 1000)
    const line = `${working.size} at work, ${answered} answered, ${seconds} s. Ctrl-C stops.`
    process.stderr.write(ERASE_LINE + line.slice(0, (process.stderr.columns || 80) - 1))
    drawn = true
  }

  function printOrHold(print: () => void): void {
    erase()
    if (!held?.push(print)) print()
  }

  const tokens = createTokenPrinter((text) => printOrHold(() => process.stderr.write(text)))

  function show(print: () => void): void {
    tokens.endLine()
    printOrHold(print)
  }

  const trace = json ? undefined : tracer((line) => show(() => say(line)))
  const redrawing = process.stderr.isTTY && process.env['TERM'] !== 'dumb' && setInterval(draw, REDRAW).unref()

  const consult: QueueOptions['consult'] = (program, asker, signal) => {
    if (asker.request.kind !== 'human') return undefined
    async function ask(): Promise<Answer | undefined> {
      if (signal.aborted || declined) return undefined
      tokens.endLine()
      erase()
      const lines: typeof held = (held = [])
      const answer = await askPerson(program, asker, signal).catch(() => undefined)
      declined = !answer && !signal.aborted
      held = undefined
      for (const print of lines) print()
      return answer
    }
    const answer = questions.then(ask)
    questions = answer
    return answer
  }

  return {
    consult: !json && isInteractive() ? consult : undefined,
    onChunk: tokens.onChunk,
    onEvent(event) {
      if (event.type === 'handle') return void working.add(event.request.id)
      if (event.type === 'refuse' || event.type === 'answer') working.delete(event.request.id)
      if (event.type === 'refuse') return show(() => printError(`Note: ${event.fault.message}`))
      if (event.type === 'answer' && event.request.kind !== 'cache') answered++
      trace?.(event)
    },
    async end() {
      if (redrawing) clearInterval(redrawing)
      tokens.endLine()
      erase()
      await questions
    },
  }
}
