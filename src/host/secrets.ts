// Keeps secrets out of answers, and so out of the state, the journal and the terminal. A server may echo a key.
import { messageOf } from '../value/fault.js'
import { isList, isObject, type JsonObject } from '../value/json.js'
import { slicePoints } from '../value/text.js'
import { type Handler, type CallContext, HandlerError, type Handlers } from './handler.js'
import { type Delta, isDelta } from './streaming/chunks.js'

export type Env = Readonly<Record<string, string | undefined>>

const MASK = '[secret]'
const LONGEST_MESSAGE = 1000
// Local servers take a stand-in such as "ollama" for a key, and masking that would spoil honest text.
const SHORTEST_IN_DATA = 8
const SHORTEST_IN_MESSAGES = 4

const SECRET_NAME = /(?:key|token|secret|pass|passwd|password|signature|auth|authorization|cookie|jwt)2?$/i
const KEY_LIKE = /(?<=\bBearer )(?=[\w.~+/-]*\d)[\w.~+/-]{12,}=*|\bsk-[\w*-]{12,}/g

/** Whether a variable, header or parameter of this name usually holds a secret. */
export const isSecretName = (name: string): boolean => SECRET_NAME.test(name)

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

/** The password of a URL, and its parameters that are named like secrets. */
export function findUrlSecrets(text: string): string[] {
  if (!URL.canParse(text)) return []
  const { password, searchParams } = new URL(text)
  return [unescaped(password), ...[...searchParams].filter(([name]) => isSecretName(name)).map(([, value]) => value)]
}

/** The secrets among variables or headers. */
export const findSecrets = (values: Env = {}): string[] =>
  Object.entries(values).flatMap(([name, value = '']) => (isSecretName(name) ? [value] : findUrlSecrets(value)))

export const base64 = (text: string): string =>
  btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''))

/** The ways in which a server writes a value back. */
function spellings(secret: string): string[] {
  const escaped = JSON.stringify(secret).slice(1, -1)
  const inForm = new URLSearchParams({ _: secret }).toString().slice(2)
  const inUrl = encodeURIComponent(secret.toWellFormed())
  return [secret, escaped, escaped.replaceAll('/', '\\/'), inForm, inUrl, base64(secret)]
}

/** Every spelling of each secret that is long enough, the longest first. */
function listSpellings(secrets: readonly string[], shortest: number): string[] {
  const bare = secrets.map((secret) => secret.trim().replace(/^(?:Bearer|Basic|Token) +/i, ''))
  const forms = [...new Set(bare.filter(({ length }) => length >= shortest).flatMap(spellings))]
  return forms.sort((a, b) => b.length - a.length)
}

const mask = (text: string, forms: readonly string[]): string =>
  forms.reduce((masked, form) => masked.replaceAll(form, MASK), text)

/** Leaves what is not JSON as it is, for the driver to refuse. */
function maskAll(value: unknown, forms: readonly string[]): unknown {
  if (forms.length === 0) return value
  if (typeof value === 'string') return mask(value, forms)
  if (isList(value)) return value.map((item) => maskAll(item, forms))
  if (!isObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return value
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [mask(key, forms), maskAll(inner, forms)]))
}

/** A secret may be spread over several tokens, so the end of a text waits for as long as it could begin one. */
function maskChunks(emit: CallContext['emit'], forms: readonly string[]): { emit: typeof emit; flush: () => void } {
  let held: Delta | undefined
  function flush(): void {
    if (held?.text) emit(held)
    held = undefined
  }
  function emitMasked(chunk: unknown): void {
    if (!isDelta(chunk) || chunk.type !== held?.type) flush()
    if (!isDelta(chunk)) return emit(maskAll(chunk, forms))
    const text = mask((held?.text ?? '') + chunk.text, forms)
    let end = Math.max(text.length - (forms[0]?.length ?? 0), 0)
    while (end < text.length && !forms.some((form) => form.startsWith(text.slice(end)))) end++
    held = { ...chunk, text: text.slice(end) }
    if (end > 0) emit({ ...chunk, text: text.slice(0, end) })
  }
  return { emit: forms.length === 0 ? emit : emitMasked, flush }
}

/** An `AggregateError` keeps its words in its `errors`. */
export function describeThrown(thrown: unknown): string {
  const inner = thrown instanceof AggregateError ? thrown.errors.map(describeThrown).join('; ') : ''
  return [messageOf(thrown), inner].filter(Boolean).join(': ')
}

/** Libraries and users' functions read keys from the environment, so a message loses those too. */
export function maskError(thrown: unknown, secrets: readonly string[]): HandlerError {
  const variables = (globalThis as { readonly process?: { readonly env?: Env } }).process?.env
  const withoutOwn = mask(describeThrown(thrown), listSpellings(secrets, SHORTEST_IN_MESSAGES))
  const message = mask(withoutOwn, listSpellings(findSecrets(variables), SHORTEST_IN_DATA)).replace(KEY_LIKE, MASK)
  // The cut comes after the masking and leaves no half of a word, which an outer guard could not recognise.
  const short =
    message.length > LONGEST_MESSAGE
      ? `${slicePoints(message, 0, LONGEST_MESSAGE).replace(/[\w+/=.~%-]+$/, '')}…`
      : message
  const { code, retry } = isObject(thrown) ? thrown : ({} as JsonObject)
  return new HandlerError(short, {
    code: typeof code === 'string' ? code : undefined,
    retry: retry === false || typeof retry === 'number' ? retry : undefined,
  })
}

/** The same handler, with `secrets` masked in all that it gives. Once aborted, it throws the signal's reason. */
export function withMasking<Payload>(secrets: readonly string[], handler: Handler<Payload>): Handler<Payload> {
  const forms = listSpellings(secrets, SHORTEST_IN_DATA)
  return async (request, context) => {
    context.signal.throwIfAborted()
    // Code that calls a handler itself may give only `signal` and `setMeta`.
    const { idempotencyKey = request.id, dialect = 'native', streaming = false, emit: send = () => undefined } = context
    const { emit, flush } = maskChunks(send, forms)
    const setMeta = (meta: unknown): void => context.setMeta(maskAll(meta, forms))
    try {
      const result = await handler(request, { ...context, idempotencyKey, dialect, streaming, emit, setMeta })
      flush()
      return maskAll(result, forms)
    } catch (thrown) {
      context.signal.throwIfAborted()
      throw maskError(thrown, secrets)
    }
  }
}

export const withMaskingAll = (secrets: readonly string[], handlers: Handlers): Handlers =>
  Object.fromEntries(
    Object.entries(handlers).map(([kind, handler]) => [kind, handler && withMasking(secrets, handler)]),
  )
