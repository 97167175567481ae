// Verifies for the playground. The solver is too large to bundle into the page, and may compute for a minute, so each
// workflow gets a process of its own: the server stays responsive, and the work can be stopped.
import { fork } from 'node:child_process'
import { packageFile } from '../host/package-files.js'
import type { Json, JsonObject } from '../value/json.js'

export type Verifier = (job: JsonObject, signal: AbortSignal) => Promise<Json>

const verifyInProcess: Verifier = (job, signal) =>
  new Promise((resolve, reject) => {
    signal.throwIfAborted()
    const child = fork(packageFile('dist/cli/verify-process.js'), { signal, killSignal: 'SIGKILL' })
    child.on('error', reject)
    child.once('exit', () => reject(new Error('The solver stopped before it had a verdict.')))
    child.once('message', (reply: Json) => {
      resolve(reply)
      child.kill('SIGKILL')
    })
    child.send(job)
  })

/** One workflow is verified at a time, however many tabs ask. */
export function createVerifier(): Verifier {
  let last: Promise<unknown> = Promise.resolve()
  return (job, signal) => {
    const reply = last.then(() => verifyInProcess(job, signal))
    last = reply.catch(() => undefined)
    return reply
  }
}
