// Work that may take long is done in a worker, which can be stopped.
import * as E from 'fp-ts/lib/Either.js'

/** Gives a function that starts a job and returns a function to cancel it. A job is given up after `seconds`. */
export function createWorkerRunner<Job, Result>(
  script: string,
  seconds: number,
): (job: Job, done: (result: E.Either<string, Result>) => void) => () => void {
  let idle: Worker | undefined
  return (job, done) => {
    const worker = idle ?? new Worker(script, { type: 'module' })
    idle = undefined
    let over = false
    const finish = (result?: E.Either<string, Result>): void => {
      if (over) return
      over = true
      clearTimeout(timer)
      if (result && E.isRight(result)) idle = worker
      else worker.terminate()
      if (result) done(result)
    }
    const timer = setTimeout(() => finish(E.left(`it took over ${seconds} seconds`)), seconds * 1000)
    worker.onmessage = ({ data }: MessageEvent<Result>) => finish(E.right(data))
    worker.onerror = (event) => {
      event.preventDefault()
      finish(E.left(event.message || 'the server has stopped'))
    }
    worker.postMessage(job)
    return () => finish()
  }
}
