// `stepfold/email`: sends mail with nodemailer.
import type { NodemailerError, SendMailOptions, SentMessageInfo, TransportConfig } from 'nodemailer'
import type { EmailPayload } from '../../nodes/payloads.js'
import * as C from '../../value/codec.js'
import { isObject, quote } from '../../value/json.js'
import { type Handler, HandlerError } from '../handler.js'
import { importPeer } from '../optional-import.js'
import { withTimeout } from './timeout.js'
import { finalError, describeWithCause } from './failure.js'
import { digest } from './idempotency-keys.js'
import { base64, withMasking, findSecrets, findUrlSecrets } from '../secrets.js'
import { checkSettings, readOptions } from './settings.js'

/** What nodemailer's `createTransport` gives. */
export interface Mailer {
  sendMail(message: SendMailOptions): Promise<SentMessageInfo>
}

export interface EmailSettings {
  /** An `smtp://` or `smtps://` URL, the options of nodemailer's `createTransport`, or a transporter of your own. */
  readonly transport?: string | TransportConfig | Mailer
  /** The sender, such as `Support <help@example.com>`. */
  readonly from?: string
}

const Transport = C.leaf(
  "a URL that starts with smtp:// or smtps://, or nodemailer's options",
  {},
  (value) => isObject(value) || (typeof value === 'string' && /^smtps?:\/\/[^/]/i.test(value) && URL.canParse(value)),
)
const Settings = C.shape({}, { transport: Transport, from: C.name })
const Options = C.shape({}, { format: C.oneOf('format', ['text', 'html']), dry_run: C.flag })

const TIMEOUT = 60

interface Mailbox {
  readonly name: string
  readonly address: string
}

const QUOTED_OR_COMMENT = /"(?:[^"\\]|\\.)*"|\([^()]*\)/g
const ADDRESS = /(?<![^\s<>,;:])[^\s<>,;:@]+@[^\s<>,;:[]+/g

/** nodemailer would leave out a recipient that is no address, and say nothing. */
async function parseMailboxes(field: string, given: string | readonly string[] = []): Promise<Mailbox[]> {
  const { default: parse } = await importPeer(() => import('nodemailer/lib/addressparser'), 'nodemailer')
  const found = [given].flat().flatMap((text) => parse(text, { flatten: true }))
  const bad = found.find(({ address }) => !/^.+@[^\s@]+$/.test(address))
  if (bad) throw finalError('REQUEST_INVALID', `${field}: ${quote(bad.address || bad.name)} is not an email address.`)
  // Of two addresses with no comma between them, some releases keep only the first.
  const written = [given].flat().flatMap((text) => text.replace(QUOTED_OR_COMMENT, ' ').match(ADDRESS) ?? [])
  const lost = written.find((one) => !found.some(({ address }) => address === one))
  if (lost)
    throw finalError('REQUEST_INVALID', `${field}: ${quote(lost)} would be left out. Put a comma between addresses.`)
  return found
}

const getAddresses = (list: readonly Mailbox[]): string[] => list.map(({ address }) => address)

function findTransportSecrets(transport: unknown): string[] {
  if (typeof transport === 'string') {
    const { username } = new URL(transport)
    const [pass] = findUrlSecrets(transport)
    return [
      ...findUrlSecrets(transport),
      ...findTransportSecrets({ auth: { user: username.replaceAll('%40', '@'), pass } }),
    ]
  }
  if (!isObject(transport)) return []
  const { auth, url, options } = transport
  const login = Object.fromEntries(
    Object.entries(isObject(auth) ? auth : {}).flatMap(([key, value]) =>
      typeof value === 'string' ? [[key, value]] : [],
    ),
  ) as Readonly<Record<string, string>>
  // The last is the line of AUTH PLAIN, which a server may quote.
  const own = [...findSecrets(login), ...(login['pass'] ? [base64(`\0${login['user']}\0${login['pass']}`)] : [])]
  return [...own, ...findTransportSecrets(url), ...findTransportSecrets(options)]
}

/** In SMTP, unlike HTTP, a 4xx is temporary and a 5xx is final. */
function toHandlerError(thrown: unknown): HandlerError {
  const { responseCode, code = '' }: Partial<NodemailerError> = thrown instanceof Error ? thrown : {}
  const message = `The email was not sent: ${describeWithCause(thrown)}`
  if (responseCode)
    return new HandlerError(message, { code: `SMTP_${responseCode}`, retry: responseCode >= 500 ? false : undefined })
  if (['EENVELOPE', 'EMESSAGE'].includes(code)) return finalError('REQUEST_INVALID', message)
  if (['EAUTH', 'ENOAUTH', 'ECONFIG'].includes(code)) return finalError('CONFIG_INVALID', message)
  return new HandlerError(message, { code: code === 'ETIMEDOUT' ? 'TIMEOUT' : 'CONNECTION_FAILED' })
}

async function send(transport: string | TransportConfig | Mailer, message: SendMailOptions): Promise<SentMessageInfo> {
  if (typeof transport === 'object' && 'sendMail' in transport) return transport.sendMail(message)
  const { createTransport } = await import('nodemailer')
  const mailer = createTransport(transport)
  return (mailer as Mailer).sendMail(message).finally(() => mailer.close())
}

const NO_SERVER =
  'There is no mail server. Set SMTP_URL (such as smtps://user:password@smtp.example.com) and SMTP_FROM, or email.transport and email.from in the config.'
const NO_SENDER = 'The email has no sender. Set SMTP_FROM, or email.from in the config.'

/** The handler of `email` requests. */
export function emailHandler(settings: EmailSettings): Handler<EmailPayload> {
  checkSettings(Settings, settings, 'email')
  const { transport } = settings
  return withMasking(findTransportSecrets(transport), async ({ payload }, context) => {
    const { format = 'text', dry_run } = readOptions(Options, payload)
    const [to = [], cc = [], bcc = [], replyTo] = await Promise.all(
      (['to', 'cc', 'bcc', 'reply_to'] as const).map((field) => parseMailboxes(field, payload[field])),
    )
    if (to.length + cc.length + bcc.length === 0) throw finalError('REQUEST_INVALID', 'The email has no recipient.')
    const receipt = { to: getAddresses(to), cc: getAddresses(cc), bcc: getAddresses(bcc), subject: payload.subject }
    if (dry_run) return { sent: false, dry_run, ...receipt, message_id: null, preview: payload.body }
    // Given no server, nodemailer would try one on this machine.
    if (transport === undefined) throw finalError('NOT_CONFIGURED', NO_SERVER)
    const [from] = await parseMailboxes('email.from', settings.from)
    if (!from) throw finalError('NOT_CONFIGURED', NO_SENDER)
    const messageId = `<${digest(context.idempotencyKey)}@${from.address.split('@').at(-1)}>`
    const message = { from, to, cc, bcc, replyTo, messageId, subject: payload.subject, [format]: payload.body }
    const sent = await withTimeout(payload.timeout ?? TIMEOUT, 'The mail server', context.signal, (signal) =>
      send(transport, { ...message, signal }).catch((thrown: unknown) => Promise.reject(toHandlerError(thrown))),
    )
    // Once anyone has the mail, this must not fail: a retry would send it to them again.
    const { rejected = [], response = null } = sent
    const errors = ('rejectedErrors' in sent ? (sent.rejectedErrors ?? []) : []) as readonly NodemailerError[]
    const rejections = errors.map((error) => ({
      address: error.recipient ?? null,
      code: error.responseCode ?? null,
      response: error.response ?? null,
    }))
    context.setMeta({ response, rejections })
    return { sent: true, dry_run: false, ...receipt, message_id: messageId, rejected }
  })
}
