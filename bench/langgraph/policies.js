// `retry`, `cache_ttl` and `on_error` as the options of a LangGraph node.
import { caughtCodeOf, Declined } from './faults.js'
import { canonical } from './internals.js'

const RETRIED = ['EFFECT_FAILED', 'TIMEOUT', 'OUTPUT_INVALID', 'CHOICE_INVALID']

/** Timers pass at once in a case, so nothing waits between attempts. */
const retryPolicy = ({ attempts = 3 }) => ({
  maxAttempts: attempts,
  retryOn: (error) => RETRIED.includes(error.fault) && error.retry !== false,
  initialInterval: 0,
  jitter: false,
  logWarning: false,
})

/** Without a `ttl`, as a case's cache never expires. */
const cachePolicy = ({ body, name }, snapshot) => ({
  keyFunc([values]) {
    const question = (body.question ?? body.run)(snapshot(values))
    return canonical([name, question.right ?? null])
  },
})

const errorHandler =
  ({ node }, command) =>
  (_, { error }) => {
    if (error instanceof Declined || error.name === 'GraphRecursionError') throw error
    return command(
      [{ key: `error_${node.id}`, value: { code: caughtCodeOf(error), message: error.message } }],
      node.on_error,
    )
  }

export function policiesOf(site, snapshot, command) {
  const { retry, cache_ttl, on_error } = site.node
  if (typeof cache_ttl === 'string' || typeof retry?.delay === 'string')
    throw new Declined('a policy read from the state')
  return {
    ...(retry && { retryPolicy: retryPolicy(retry) }),
    ...(cache_ttl && { cachePolicy: cachePolicy(site, snapshot) }),
    ...(on_error !== undefined && { errorHandler: errorHandler(site, command) }),
  }
}
