// Values in a message stay data: none can add a recipient or a header.
import type { CompileOptions } from '../../template/compile.js'
import * as C from '../../value/codec.js'
import { quote } from '../../value/json.js'
import { asking } from '../compile/request-node.js'
import { defineNode, readAll } from '../define.js'

const refusing =
  (adds: (text: string) => boolean, what: string): CompileOptions['insert'] =>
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

export const email = defineNode({
  help: 'Sends an email.',
  settings: C.shape(
    { to: C.help(C.name, 'The recipients, between commas. One reference can give one recipient at most.') },
    { subject: C.text, body: C.text },
  ),
  effect: 'asks',
  output: () => 'email_result',
  compile: ({ to, subject = '', body = '' }, context) =>
    asking({
      kind: 'email',
      payload: readAll({
        to: context.text(to, ['to'], { insert: refusing(holdsSeveral, 'a recipient') }),
        subject: context.text(subject, ['subject'], { insert: refusing(breaksLine, 'a header') }),
        body: context.text(body, ['body']),
      }),
    }),
})
