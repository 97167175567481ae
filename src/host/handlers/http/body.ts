// From a workflow's JSON to a request's body, and from a response's bytes to JSON.
import { isUtf8 } from 'node:buffer'
import { MIMEType } from 'node:util'
import { isObject, type Json } from '../../../value/json.js'
import { HandlerError } from '../../handler.js'
import { final } from '../failure.js'

/** The texts that a header or a form's field sends: one for each item of a list, and none for null. */
export const textsOf = (value: Json): string[] =>
  [value].flat().flatMap((one) => (one === null ? [] : [typeof one === 'string' ? one : JSON.stringify(one)]))

function typeOf(headers: Headers): MIMEType | undefined {
  try {
    return new MIMEType(headers.get('content-type') ?? '')
  } catch {
    return undefined
  }
}

/** Text goes as it is. Anything else goes as JSON, or as a form if the headers say so. */
export function encodeBody(body: Json, headers: Headers): string | undefined {
  if (body === null || body === '') return undefined
  if (typeof body === 'string') return body
  if (isObject(body) && typeOf(headers)?.essence === 'application/x-www-form-urlencoded') {
    const form = new URLSearchParams()
    for (const [key, value] of Object.entries(body)) for (const text of textsOf(value)) form.append(key, text)
    return form.toString()
  }
  if (!headers.has('content-type')) headers.set('content-type', 'application/json')
  return JSON.stringify(body)
}

/** Counts the bytes as they are unpacked, so a small compressed body cannot fill the memory. */
export async function readBytes({ body }: Response, most: number): Promise<{ bytes: Buffer; whole: boolean }> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    chunks.push(chunk)
    if ((size += chunk.length) > most) break
  }
  return { bytes: Buffer.concat(chunks), whole: size <= most }
}

const MARKS: Readonly<Record<string, string>> = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' }
const DECLARED = /<(?:meta[^>]*charset|\?xml[^>]*encoding)\s*=\s*["']?([\w-]+)/i

/** As a browser decides: a byte-order mark, the header, the page's own word, then a guess. */
export function decodeCharset(bytes: Buffer, headers: Headers): string {
  const type = typeOf(headers)
  const start = bytes.toString('hex', 0, 3)
  const labels = [
    MARKS[start] ?? MARKS[start.slice(0, 4)],
    type?.params.get('charset'),
    /html|xml/.test(type?.subtype ?? '') ? DECLARED.exec(bytes.toString('latin1', 0, 1024))?.[1] : undefined,
    isUtf8(bytes) ? undefined : 'windows-1252',
  ]
  for (const label of labels) {
    if (!label) continue
    try {
      // Without `stream`, some releases of Node read windows-1252 as Latin-1, and lose "€" and the curly quotes.
      const decoder = new TextDecoder(label)
      return decoder.decode(bytes, { stream: true }) + decoder.decode()
    } catch {
      // An unknown label gives way to the next.
    }
  }
  return bytes.toString()
}

export const READINGS = ['json', 'text', 'json_or_text', 'base64'] as const
export type Reading = (typeof READINGS)[number]

function readingOf(bytes: Buffer, headers: Headers): Reading {
  const type = typeOf(headers)
  if (type && /(?:^|\+)json$/.test(type.subtype)) return 'json'
  if (type?.type === 'text' || type?.params.has('charset') || /(?:^|\+)xml$/.test(type?.subtype ?? '')) return 'text'
  return isUtf8(bytes) && !bytes.includes(0) ? 'text' : 'base64'
}

export function decodeBody(bytes: Buffer, headers: Headers, call: string, asked?: Reading): Json {
  if (bytes.length === 0 && (asked === undefined || asked === 'json')) return null
  const reading = asked ?? readingOf(bytes, headers)
  if (reading === 'base64') return { base64: bytes.toString('base64'), content_type: typeOf(headers)?.essence ?? null }
  const text = decodeCharset(bytes, headers)
  if (reading === 'text') return text
  try {
    return JSON.parse(text) as Json
  } catch {
    if (reading === 'json_or_text') return text
    throw new HandlerError(
      `${call} gave a body that is not JSON. To take it as it is, set options.response to "text". It was: ${text}`,
      { code: 'RESPONSE_INVALID' },
    )
  }
}

export const tooLarge = (call: string, most: number): Error =>
  final('RESPONSE_TOO_LARGE', `${call} gave more than ${most} bytes. Ask for less, or raise http.maxBytes.`)
