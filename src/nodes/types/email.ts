// Values in a message stay data: none can add a recipient or a header.
import type { CompileOptions } from '../../template/compile.js'
import * as C from '../../value/codec.js'
import { describe, isList, quote } from '../../value/json.js'
import { asking } from '../compile/request-node.js'
import { defineNode, readAll } from '../define.js'

const refusing =
  (adds: (text: string) => boolean, what: string): NonNullable<CompileOptions['insert']> =>
  (_, print) =>
  (value) => {
    const text = print(value)
    return adds(text)
      ? { code: 'TYPE_MISMATCH', message: `The value ${quote(text)} would add ${what} to the email.` }
      : text
  }

const breaksLine = (text: string): boolean => /[\r\n\0]/.test(text)
const holdsSeveral = (text: string): boolean =>
  breaksLine(text) || /[,;]/.test(text) || text.indexOf('@') !== text.lastIndexOf('@')

/** A list gives one recipient for each item, if its reference is all of `to` (ASK-14). */
const insertRecipients =
  (to: string): CompileOptions['insert'] =>
  (reference, print) => {
    const insertOne = refusing(holdsSeveral, 'a recipient')(reference, print)
    if (reference.start > 0 || reference.end < to.length) return insertOne
    return (value) => {
      if (!isList(value)) return insertOne(value)
      const inserted = value.map((item) =>
        typeof item === 'string'
          ? insertOne(item)
          : { code: 'TYPE_MISMATCH', message: `A recipient must be text; found ${describe(item)}.` },
      )
      return (
        inserted.find((one) => typeof one !== 'string') ?? inserted.filter((one) => typeof one === 'string').join(', ')
      )
    }
  }

export const EMAIL_RESULT = 'email_result'

export const email = defineNode({
  settings: C.shape({ to: C.name }, { subject: C.text, body: C.text }),
  effect: 'asks',
  output: () => EMAIL_RESULT,
  compile: ({ to, subject = '', body = '' }, context) =>
    asking({
      kind: 'email',
      payload: readAll({
        to: context.text(to, ['to'], { insert: insertRecipients(to) }),
        subject: context.text(subject, ['subject'], { insert: refusing(breaksLine, 'a header') }),
        body: context.text(body, ['body']),
      }),
    }),
})
