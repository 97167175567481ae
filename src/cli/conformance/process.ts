// A shell command that is spoken to in lines.
import { spawn } from 'node:child_process'
import { linesOf } from '../input/lines.js'

const LONGEST_LINE = 2 ** 27

export interface Process {
  readonly send: (line: string) => void
  /** Undefined once the output has ended. */
  readonly nextLine: () => Promise<string | undefined>
  /** How it ended. */
  readonly ended: Promise<string>
  /** The end of its standard error. */
  readonly standardError: () => string
  readonly endInput: () => void
  readonly kill: () => void
}

export function launch(command: string): Process {
  // In a group of its own, so that killing it reaches what the shell started.
  const detached = process.platform !== 'win32'
  const child = spawn(command, { shell: true, detached, windowsHide: true })
  const lines = linesOf(child.stdout, LONGEST_LINE)
  let standardError = ''
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => (standardError = (standardError + chunk).slice(-1000)))
  // A write to a program that has died fails, and the end of its output tells of that.
  child.stdin.on('error', () => undefined)
  return {
    send: (line) => void child.stdin.write(`${line}\n`),
    nextLine: () =>
      lines.next().then(
        ({ value }) => value ?? undefined,
        () => undefined,
      ),
    ended: new Promise((resolve) => {
      child.on('error', (error) => resolve(`could not be started: ${error.message}`))
      child.on('close', (status, signal) => resolve(signal ? `was ended by ${signal}` : `exited with status ${status}`))
    }),
    standardError: () => standardError.trim(),
    endInput: () => void child.stdin.end(),
    kill() {
      try {
        if (detached && child.pid) process.kill(-child.pid, 'SIGKILL')
        else child.kill()
      } catch {
        // It has ended already.
      }
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy()
    },
  }
}
