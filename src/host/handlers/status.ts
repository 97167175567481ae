// What an HTTP status says about another attempt, for every handler that speaks HTTP.
import { HandlerError } from '../handler.js'

type ResponseHeaders = Readonly<Record<string, string | undefined>>

const DECIMAL = /^\d{1,12}(?:\.\d+)?$/

/** Each of HTTP's three forms of a date starts with the day's name, and the oldest leaves out its zone. */
const parseHttpDate = (text = ''): number =>
  /^[a-z]{3}/i.test(text) ? Date.parse(/GMT|UTC|[+-]\d{4}$/.test(text) ? text : `${text} GMT`) : NaN

/** In seconds. A date counts from the server's own clock. OpenAI and Azure add `retry-after-ms`. */
function readRetryAfter(headers: ResponseHeaders): number | undefined {
  const { 'retry-after-ms': milliseconds = '', 'retry-after': after = '' } = headers
  if (DECIMAL.test(milliseconds)) return Number(milliseconds) / 1000
  if (DECIMAL.test(after)) return Number(after)
  const wait = parseHttpDate(after) - (parseHttpDate(headers['date']) || Date.now())
  return Number.isNaN(wait) ? undefined : Math.max(wait / 1000, 0)
}

const isTransient = (status: number): boolean =>
  status >= 500 ? status !== 501 && status !== 505 : [408, 425, 429].includes(status)

/** A failure whose code is such as `HTTP_404`. Any status may be retried if the server says when. */
export const statusError = (message: string, status: number, headers: ResponseHeaders = {}): HandlerError =>
  new HandlerError(message, {
    code: `HTTP_${status}`,
    retry: readRetryAfter(headers) ?? (isTransient(status) ? undefined : false),
  })
