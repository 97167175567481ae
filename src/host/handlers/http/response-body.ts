// From a response's bytes to JSON.
import { toBase64 } from '@exodus/bytes/base64.js'
import { legacyHookDecode } from '@exodus/bytes/encoding.js'
import { getEncoding } from 'encoding-sniffer/sniffer'
import * as E from 'fp-ts/lib/Either.js'
import type { Json } from '../../../value/json.js'
import { HandlerError } from '../../handler.js'
import type { ParseJson } from '../parse-json.js'
import { getCharset, isJsonType, getMediaType } from './media-type.js'

/** Undefined past `maxBytes`. They are counted as they are unpacked, so a small compressed body cannot fill the memory. */
export async function readBytes({ body }: Response, maxBytes: number): Promise<Uint8Array | undefined> {
  const chunks: Uint8Array<ArrayBuffer>[] = []
  let size = 0
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array<ArrayBuffer>>) {
    if ((size += chunk.length) > maxBytes) return undefined
    chunks.push(chunk)
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer())
}

const isUtf8 = (bytes: Uint8Array): boolean =>
  E.isRight(E.tryCatch(() => new TextDecoder('utf-8', { fatal: true }).decode(bytes), String))

/** As a browser decodes. Only markup may declare its own charset. */
export function decodeText(bytes: Uint8Array, headers: Headers): string {
  const markup = /(?:html|xml)$/.test(getMediaType(headers) ?? '') ? bytes : new Uint8Array()
  const defaultEncoding = isUtf8(bytes) ? 'UTF-8' : 'windows-1252'
  return legacyHookDecode(
    bytes,
    getEncoding(markup, { transportLayerEncodingLabel: getCharset(headers), defaultEncoding }),
  )
}

export const READINGS = ['json', 'text', 'json_or_text', 'base64'] as const
export type Reading = (typeof READINGS)[number]

function chooseReading(bytes: Uint8Array, headers: Headers): Reading {
  const type = getMediaType(headers) ?? ''
  if (isJsonType(type)) return 'json'
  if (/^text\/|[/+]xml$/.test(type) || getCharset(headers)) return 'text'
  return bytes.includes(0) || !isUtf8(bytes) || /^(?:image|audio|video)\//.test(type) ? 'base64' : 'text'
}

export function decodeBody(bytes: Uint8Array, headers: Headers, call: string, parse: ParseJson, asked?: Reading): Json {
  if (bytes.length === 0 && (asked === undefined || asked === 'json')) return null
  const reading = asked ?? chooseReading(bytes, headers)
  if (reading === 'base64') return { base64: toBase64(bytes), content_type: getMediaType(headers) ?? null }
  const text = decodeText(bytes, headers)
  const value = reading === 'text' ? text : parse(text)
  if (value !== undefined) return value
  if (reading === 'json_or_text') return text
  throw new HandlerError(
    `${call} gave a body that is not JSON. To take it as it is, set options.response to "text". It was: ${text}`,
    { code: 'RESPONSE_INVALID' },
  )
}
