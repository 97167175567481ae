// From a workflow's JSON to a request's body.
import { fromBase64 } from '@exodus/bytes/base64.js'
import { describe, isObject, type Json, type JsonObject } from '../../../value/json.js'
import { isJsonType, getMediaType } from './media-type.js'

export type RequestBody = string | Blob | FormData | undefined

/** The texts that a header or a form's field sends: one for each item of a list, and none for null. */
export const toTexts = (value: Json): string[] =>
  [value].flat().flatMap((one) => (one === null ? [] : [typeof one === 'string' ? one : JSON.stringify(one)]))

/** Bytes, in the form in which a download gives them. */
type Binary = { readonly base64: string; readonly content_type?: Json; readonly filename?: Json }

const isBinary = (value: Json): value is Binary =>
  isObject(value) &&
  typeof value['base64'] === 'string' &&
  Object.keys(value).every((key) => ['base64', 'content_type', 'filename'].includes(key))

const toBlob = ({ base64, content_type: type }: Binary): Blob =>
  new Blob([fromBase64(base64)], { type: typeof type === 'string' ? type : 'application/octet-stream' })

function toFormData(fields: JsonObject): FormData {
  const form = new FormData()
  for (const [key, value] of Object.entries(fields))
    for (const one of [value].flat()) {
      if (isBinary(one)) form.append(key, toBlob(one), typeof one.filename === 'string' ? one.filename : key)
      else for (const text of toTexts(one)) form.append(key, text)
    }
  return form
}

const toUrlEncoded = (fields: JsonObject): string =>
  new URLSearchParams(
    Object.entries(fields).flatMap(([key, value]) => toTexts(value).map((text): [string, string] => [key, text])),
  ).toString()

/** Text goes as it is. Anything else goes as the `Content-Type` says, and without one as JSON. */
export function encodeBody(body: Json, headers: Headers): RequestBody {
  if (body === null || body === '') return undefined
  if (typeof body === 'string') return body
  const type = getMediaType(headers) ?? 'application/json'
  if (type === 'multipart/form-data') {
    if (!isObject(body)) throw new TypeError(`A multipart body must be an object of fields; found ${describe(body)}.`)
    // `fetch` sets it again, with the boundary.
    headers.delete('content-type')
    return toFormData(body)
  }
  if (type === 'application/x-www-form-urlencoded' && isObject(body)) return toUrlEncoded(body)
  if (!isJsonType(type) && isBinary(body)) return toBlob(body)
  if (!headers.has('content-type')) headers.set('content-type', type)
  return JSON.stringify(body)
}
