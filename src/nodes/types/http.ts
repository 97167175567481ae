// Values in a request stay data: none can change a URL's structure or add a header.
import * as E from 'fp-ts/lib/Either.js'
import type { CompileOptions } from '../../template/compile.js'
import { encodeComponent } from '../../template/filters/text.js'
import * as C from '../../value/codec.js'
import { fail, type Fault } from '../../value/fault.js'
import { describe, isObject, type Json, quote } from '../../value/json.js'
import { JsonSchema } from '../compile/answer-schema.js'
import { asking } from '../compile/request-node.js'
import { takeFitting } from '../compile/result-schema.js'
import { andThen, defineNode, type Evaluate, type NodeContext, readAll } from '../define.js'

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/

/** A reference is one component, unless it opens the URL, ends in `raw`, or has been through `url` already. */
const asComponent: CompileOptions['insert'] = ({ start, filters }, print) =>
  start === 0 || filters.at(-1)?.name === 'raw' || filters.some(({ name }) => name === 'url')
    ? print
    : (value) => encodeComponent(print(value))

/** How many segments climb, as a URL parser reads them: it drops tabs and newlines, and takes `\` and `%2e` too. */
function climbs(url: string): number {
  const [path = ''] = url
    .replace(/[\t\r\n]/g, '')
    .trim()
    .split(/[?#]/, 1)
  return path.split(/[/\\]/).filter((segment) => /^(?:\.|%2e){2}$/i.test(segment)).length
}

function compileUrl(source: string, context: NodeContext): Evaluate<string> {
  const read = context.text(source, ['url'], { insert: asComponent })
  const parts = read.term.kind === 'text' ? read.term.parts : []
  const written = climbs(
    parts.map((part) => (part.kind === 'constant' && typeof part.value === 'string' ? part.value : 'x')).join(''),
  )
  return andThen(read, (url) =>
    climbs(url) > written
      ? fail('TYPE_MISMATCH', `A value adds a ".." segment to the URL ${quote(url)}.`)
      : E.right(url),
  )
}

function asHeaders(value: Json): E.Either<Fault, Json> {
  const headers = value ?? {}
  if (!isObject(headers)) return fail('TYPE_MISMATCH', `"headers" must be an object; found ${describe(headers)}.`)
  for (const [name, content] of Object.entries(headers)) {
    if (!TOKEN.test(name)) return fail('TYPE_MISMATCH', `${quote(name)} is not the name of a header.`)
    const texts = [content].flat().filter((one) => typeof one === 'string')
    if (texts.some((text) => /[\r\n\0]/.test(text)))
      return fail('TYPE_MISMATCH', `The header ${quote(name)} holds a line break or NUL, which could add a header.`)
  }
  return E.right(headers)
}

const asMethod = (method: string): E.Either<Fault, string> =>
  TOKEN.test(method) ? E.right(method) : fail('TYPE_MISMATCH', `${quote(method)} is not an HTTP method.`)

export const http = defineNode({
  settings: C.shape(
    { url: C.name },
    { method: C.name, headers: C.either(C.object, C.text), body: C.json, schema: JsonSchema },
  ),
  effect: 'asks',
  output: () => 'http_response',
  compile: ({ method = 'GET', url, headers = {}, body = null, schema }, context) =>
    asking({
      kind: 'http',
      payload: readAll({
        method: andThen(context.text(method, ['method']), asMethod),
        url: compileUrl(url, context),
        headers: andThen(context.value(headers, ['headers']), asHeaders),
        body: context.value(body, ['body']),
      }),
      take: takeFitting(schema, context),
    }),
})
