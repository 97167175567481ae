// An email's addresses are split and checked before it is asked for: fixed ones when the workflow is read.
import * as E from 'fp-ts/lib/Either.js'
import { answerAt } from '../../../nodes/compile/terms.js'
import { andThen, type Evaluate, readAll } from '../../../nodes/define.js'
import type { CompileOptions } from '../../../template/compile.js'
import * as C from '../../../value/codec.js'
import { fail, type Fault } from '../../../value/fault.js'
import { isList, isObject, type Json, type MaybeJson, quote } from '../../../value/json.js'
import { slicePoints, trim } from '../../../value/text.js'
import { SPACE } from '../language.js'
import { Words } from '../lenient-decode.js'
import { print } from '../values.js'
import type { Context } from './context.js'
import { type Effect, recordField } from './effects.js'

const RECIPIENTS = ['to', 'cc', 'bcc']
const MOST_RECIPIENTS = 50
const LONGEST_SUBJECT = 998

const SPACES = new RegExp(`${SPACE}+`, 'gu')
const FORBIDDEN = new RegExp(`${SPACE}|[<>,;"]`, 'u')

function isAddress(text: string): boolean {
  const [local, domain = '', more] = text.split('@', 3)
  return local !== '' && more === undefined && domain.slice(1, -1).includes('.') && !FORBIDDEN.test(text)
}

function addressesIn(value: Json): E.Either<Fault, string[]> {
  const addresses = (isList(value) ? value : [value])
    .flatMap((item) => print(item).split(/[,;\n]/))
    .map(trim)
    .filter((part) => part !== '')
    .map((part) => trim(/^[^<>]*<([^<>]+)>$/.exec(part)?.[1] ?? part))
  const bad = addresses.find((address) => !isAddress(address))
  return bad === undefined
    ? E.right(addresses)
    : fail('TYPE_MISMATCH', `${quote(bad)} is not an email address, such as "name@example.com".`)
}

const countAddresses = (lists: readonly MaybeJson[]): number =>
  new Set(lists.flatMap((list) => (isList(list) ? list : []))).size

const NO_RECIPIENT = 'The email has no recipient. Give one in "to", "cc" or "bcc".'
const tooMany = (count: number): string => `The email has ${count} recipients; the most is ${MOST_RECIPIENTS}.`

function readAddresses(context: Context): Record<string, Evaluate<Json>> {
  const readers: Record<string, Evaluate<Json>> = {}
  const fixed: Json[] = []
  let addressed = false
  for (const key of [...RECIPIENTS, 'reply_to']) {
    const source = context.optional(key, C.text) ?? ''
    const read = context.value(source, [key])
    readers[key] = andThen(read, addressesIn)
    const known = addressesIn(read.term.kind === 'constant' ? source : null)
    if (E.isLeft(known)) context.refuse(known.left.message, [key])
    if (!RECIPIENTS.includes(key)) continue
    if (E.isRight(known)) fixed.push(known.right)
    addressed ||= trim(source) !== ''
  }
  if (!addressed) context.refuse(NO_RECIPIENT, ['to'])
  if (countAddresses(fixed) > MOST_RECIPIENTS) context.refuse(tooMany(countAddresses(fixed)), ['to'])
  return readers
}

const ENTITIES = new Map(Object.entries({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#x27;' }))

const asHtml: CompileOptions['insert'] = (_, print) => (value) =>
  print(value).replace(/[&<>"']/g, (mark) => ENTITIES.get(mark) ?? mark)

export function email(context: Context): Effect {
  const { retry, cache_ttl = null, credential_id } = context.vertex.data
  const retries = isObject(retry) && Object.keys(retry).length > 0
  if (retries || cache_ttl !== null)
    context.refuse('An email is sent once: remove "retry" and "cache_ttl".', [retries ? 'retry' : 'cache_ttl'])
  const format = context.ifPresent('format', C.oneOf('format', ['text', 'html'])) ?? 'text'
  const message = readAll({
    ...readAddresses(context),
    subject: andThen(context.text(context.required('subject', Words) ?? '', ['subject']), (subject) =>
      E.right(slicePoints(trim(subject).replace(SPACES, ' '), 0, LONGEST_SUBJECT)),
    ),
    body: context.text(context.required('body', Words) ?? '', ['body'], format === 'html' ? { insert: asHtml } : {}),
  })
  return {
    kind: 'email',
    payload: andThen(message, (payload) => {
      const count = countAddresses(RECIPIENTS.map((key) => payload[key]))
      if (count > 0 && count <= MOST_RECIPIENTS) return E.right(payload)
      return fail('TYPE_MISMATCH', count === 0 ? NO_RECIPIENT : tooMany(count))
    }),
    options: { format, ...(!credential_id && { dry_run: true }) },
    store: context.writer(recordField(context), ['output_field'], answerAt(context.place(['output_field']))),
    answer: { kind: 'unknown', type: 'object' },
  }
}
