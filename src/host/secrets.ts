// Keeps secrets out of answers, and so out of the state, the journal and the terminal. A server may echo a key.
import { messageOf } from '../value/fault.js'
import { isList, isObject, type JsonObject } from '../value/json.js'
import { slicePoints } from '../value/text.js'
import { type Handler, HandlerError, type Handlers } from './handler.js'

export type Env = Readonly<Record<string, string | undefined>>

const MASK = '[secret]'
const LONGEST_MESSAGE = 1000
// Local servers take a stand-in such as "ollama" for a key, and masking that would spoil honest text.
const SHORTEST_IN_DATA = 8
const SHORTEST_IN_MESSAGES = 4

const SECRET_NAME = /(?:key|token|secret|pass|passwd|password|signature|auth|authorization|cookie|jwt)2?$/i
const KEY_LIKE = /(?<=\bBearer )(?=[\w.~+/-]*\d)[\w.~+/-]{12,}=*|\bsk-[\w*-]{12,}/g

/** Whether a variable, header or parameter of this name usually holds a secret. */
export const namesSecret = (name: string): boolean => SECRET_NAME.test(name)

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

/** The password of a URL, and its parameters that are named like secrets. */
export function secretsOfUrl(text: string): string[] {
  if (!URL.canParse(text)) return []
  const { password, searchParams } = new URL(text)
  return [unescaped(password), ...[...searchParams].filter(([name]) => namesSecret(name)).map(([, value]) => value)]
}

/** The secrets among variables or headers. */
export const secretsOf = (values: Env = {}): string[] =>
  Object.entries(values).flatMap(([name, value = '']) => (namesSecret(name) ? [value] : secretsOfUrl(value)))

export const base64 = (text: string): string => Buffer.from(text).toString('base64')

/** The ways in which a server writes a value back. */
function spellings(secret: string): string[] {
  const escaped = JSON.stringify(secret).slice(1, -1)
  const inForm = new URLSearchParams({ _: secret }).toString().slice(2)
  const inUrl = encodeURIComponent(secret.toWellFormed())
  return [secret, escaped, escaped.replaceAll('/', '\\/'), inForm, inUrl, base64(secret)]
}

function masking(secrets: readonly string[], shortest: number): (text: string) => string {
  const bare = secrets.map((secret) => secret.trim().replace(/^(?:Bearer|Basic|Token) +/i, ''))
  const forms = [...new Set(bare.filter(({ length }) => length >= shortest).flatMap(spellings))]
  forms.sort((a, b) => b.length - a.length)
  return (text) => forms.reduce((masked, form) => masked.replaceAll(form, MASK), text)
}

/** Leaves what is not JSON as it is, for the driver to refuse. */
function maskAll(value: unknown, mask: (text: string) => string): unknown {
  if (typeof value === 'string') return mask(value)
  if (isList(value)) return value.map((item) => maskAll(item, mask))
  if (!isObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return value
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [mask(key), maskAll(inner, mask)]))
}

/** Libraries and users' functions read keys from the environment, so a message loses those too. */
export function cleaned(thrown: unknown, secrets: readonly string[]): HandlerError {
  const withoutOwn = masking(secrets, SHORTEST_IN_MESSAGES)(messageOf(thrown))
  const message = masking(secretsOf(process.env), SHORTEST_IN_DATA)(withoutOwn).replace(KEY_LIKE, MASK)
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
export function guarded<Payload>(secrets: readonly string[], handler: Handler<Payload>): Handler<Payload> {
  const mask = masking(secrets, SHORTEST_IN_DATA)
  const clean = (value: unknown): unknown => (secrets.length === 0 ? value : maskAll(value, mask))
  return async (request, context) => {
    context.signal.throwIfAborted()
    try {
      return clean(await handler(request, { ...context, setMeta: (meta) => context.setMeta(clean(meta)) }))
    } catch (thrown) {
      context.signal.throwIfAborted()
      throw cleaned(thrown, secrets)
    }
  }
}

export const allGuarded = (secrets: readonly string[], handlers: Handlers): Handlers =>
  Object.fromEntries(Object.entries(handlers).map(([kind, handler]) => [kind, handler && guarded(secrets, handler)]))
