// `stepfold/http`: calls with `fetch`, to the hosts that the user allows and no others.
import { isomorphicEncode } from '@exodus/bytes/encoding.js'
import type { HttpPayload } from '../../nodes/payloads.js'
import * as C from '../../value/codec.js'
import { quote } from '../../value/json.js'
import { type Handler, HandlerError } from '../handler.js'
import { withTimeout } from './timeout.js'
import { finalError, describeWithCause } from './failure.js'
import { watchCompressed } from './http/compression.js'
import { encodeBody, type RequestBody, toTexts } from './http/request-body.js'
import { decodeBody, decodeText, readBytes, READINGS } from './http/response-body.js'
import { chooseJsonParser } from './parse-json.js'
import { Credential, type Signer, createSigner } from './http/credentials.js'
import { compileHosts } from './http/hosts.js'
import { toHeaderKey } from './idempotency-keys.js'
import { withMasking, isSecretName } from '../secrets.js'
import { checkSettings, findConfigured, readOptions } from './settings.js'
import { statusError } from './status.js'

export type { Credential }

export interface HttpSettings {
  /** Such as `api.example.com`, `*.example.com`, `localhost:8080`, `https://example.com` or `*`. Default: none. */
  readonly allow?: readonly string[]
  /** By the name that a node gives as `options.credential`. */
  readonly credentials?: Readonly<Record<string, Credential>>
  /** Seconds for a whole call, where the node has no `timeout`. Default: 30. */
  readonly timeout?: number
  /** The most bytes of a response's body, unpacked. Default: 10 MiB. */
  readonly maxBytes?: number
}

const Settings = C.shape(
  {},
  { allow: C.list(C.name), credentials: C.record(Credential), timeout: C.number(0), maxBytes: C.integer(1) },
)

const Options = C.shape(
  {},
  {
    credential: C.name,
    // Superstep's name for it.
    credential_id: C.name,
    accept_status: C.either(C.list(C.integer(100, 599)), C.exactly('any')),
    response: C.oneOf('way to read a response', READINGS),
  },
)

const MOST_REDIRECTS = 10
const REDIRECTS = [301, 302, 303, 307, 308]
/** Any other header may be a credential, so only these follow a redirect to another origin. */
const HARMLESS = ['accept', 'accept-language', 'content-type', 'idempotency-key', 'range', 'user-agent']
/** These are `fetch`'s to set. */
const FRAMING = ['connection', 'content-length', 'host', 'transfer-encoding']

interface Call {
  readonly url: URL
  readonly method: string
  readonly headers: Headers
  readonly body: RequestBody
}

interface Received {
  readonly response: Response
  readonly url: URL
  /** Absent if the body is too large. */
  readonly bytes: Uint8Array | undefined
}

/** Without the query, which may hold a key. */
const showUrl = ({ origin, pathname }: URL): string => origin + pathname

function parseUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined
  const what = base ? `${showUrl(base)} redirects to a URL that` : 'The URL'
  if (!url || !/^https?:$/.test(url.protocol))
    throw finalError('REQUEST_INVALID', `${what} is not a valid http:// or https:// one: ${text.split('?', 1)[0]}`)
  if (url.username || url.password)
    throw finalError('REQUEST_INVALID', `${what} holds a user or password before ${quote(url.host)}. Use a credential.`)
  return url
}

function buildCall(key: string, payload: HttpPayload, url: URL, signer: Signer | undefined): Call {
  const method = payload.method.toUpperCase()
  try {
    const headers = new Headers({ 'idempotency-key': key })
    for (const [name, value] of Object.entries(payload.headers)) {
      headers.delete(name)
      if (!FRAMING.includes(name.toLowerCase())) for (const text of toTexts(value)) headers.append(name, text)
    }
    signer?.sign(url, headers)
    const call = { url, method, headers, body: encodeBody(payload.body, headers) }
    // Finds what `fetch` would refuse, such as a GET with a body, which no retry mends.
    new Request(url, call)
    return call
  } catch (thrown) {
    if (thrown instanceof HandlerError) throw thrown
    throw finalError('REQUEST_INVALID', `${method} ${showUrl(url)} cannot be sent: ${describeWithCause(thrown)}`)
  }
}

function redirectCall(from: Call, status: number, url: URL, signer: Signer | undefined): Call {
  const leaves = url.origin !== from.url.origin
  const headers = new Headers([...from.headers].filter(([name]) => !leaves || HARMLESS.includes(name)))
  if (leaves) signer?.unsign(url)
  const becomesGet = status === 303 ? from.method !== 'HEAD' : status <= 302 && from.method === 'POST'
  if (!becomesGet) return { ...from, url, headers }
  headers.delete('content-type')
  return { url, method: 'GET', headers, body: undefined }
}

/** A paging token or an idempotency key is named like a secret, but is none. */
const isPublic = ([name]: readonly [string, string]): boolean =>
  /(?:page|next|continuation|idempotency)-?(?:token|key)$/.test(name) ||
  !(isSecretName(name) || /authenticat|session/.test(name))

/** The handler of `http` requests. */
export function httpHandler(settings: HttpSettings = {}): Handler<HttpPayload> {
  checkSettings(Settings, settings, 'http')
  const { allow = [], credentials = {}, timeout = 30, maxBytes = 10 * 2 ** 20 } = settings
  const allows = compileHosts(allow, 'http.allow')
  const signers = Object.fromEntries(Object.entries(credentials).map(([name, one]) => [name, createSigner(name, one)]))

  function allowed(text: string, from?: URL): URL {
    const url = parseUrl(text, from)
    if (allows(url)) return url
    throw finalError(
      'HOST_NOT_ALLOWED',
      `The host ${quote(url.host)}${from ? `, to which ${showUrl(from)} redirects,` : ''} is not allowed. If you trust it, add it to http.allow in the config, or pass --allow-host ${url.host}.`,
    )
  }

  async function follow(first: Call, signer: Signer | undefined, signal: AbortSignal): Promise<Received> {
    let call = first
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const { init, checkWhole } = watchCompressed(call.headers)
      const response = await fetch(call.url, { ...call, ...init, signal, redirect: 'manual' })
      const location = response.headers.get('location')
      if (location === null || !REDIRECTS.includes(response.status)) {
        const bytes = await readBytes(response, maxBytes)
        if (bytes && response.ok) checkWhole(response)
        return { response, url: call.url, bytes }
      }
      await response.body?.cancel()
      // A header's bytes come as Latin-1, but servers write a URL in UTF-8.
      const target = allowed(new TextDecoder().decode(isomorphicEncode(location)), call.url)
      call = redirectCall(call, response.status, target, signer)
    }
    throw finalError('TOO_MANY_REDIRECTS', `${showUrl(first.url)} redirects more than ${MOST_REDIRECTS} times.`)
  }

  const secrets = Object.values(signers).flatMap((signer) => signer.secrets)
  return withMasking(secrets, async ({ payload }, context) => {
    const { signal, setMeta, idempotencyKey } = context
    const options = readOptions(Options, payload)
    const { credential = options.credential_id, accept_status: accepted = [], response: reading } = options
    const signer =
      credential === undefined
        ? undefined
        : findConfigured('credential', credential, signers, 'Add it to http.credentials in the config.')
    const first = buildCall(toHeaderKey(idempotencyKey), payload, allowed(payload.url), signer)
    const call = `${first.method} ${showUrl(first.url)}`
    return withTimeout(payload.timeout ?? timeout, call, signal, async (inTime) => {
      try {
        const { response, url, bytes } = await follow(first, signer, inTime)
        const { status, headers } = response
        if (!response.ok && accepted !== 'any' && !accepted.includes(status)) {
          const said = bytes ? decodeText(bytes, headers).trim() : ''
          throw statusError(
            `${call} answered ${status}${said ? `: ${said}` : '.'}`,
            status,
            Object.fromEntries(headers),
          )
        }
        if (!bytes)
          throw finalError(
            'RESPONSE_TOO_LARGE',
            `${call} gave more than ${maxBytes} bytes. Ask for less, or raise http.maxBytes.`,
          )
        setMeta({ status, headers: Object.fromEntries([...headers].filter(isPublic)), url: showUrl(url) })
        return decodeBody(bytes, headers, call, chooseJsonParser(context), reading)
      } catch (thrown) {
        if (thrown instanceof HandlerError) throw thrown
        throw new HandlerError(`${call} failed: ${describeWithCause(thrown)}`, { code: 'CONNECTION_FAILED' })
      }
    })
  })
}
