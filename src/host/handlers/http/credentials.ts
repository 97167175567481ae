// Secrets that a workflow uses by name, each only on its own hosts.
import * as C from '../../../value/codec.js'
import { quote, quoteAll } from '../../../value/json.js'
import { finalError } from '../failure.js'
import { base64 } from '../../secrets.js'
import { compileHosts, isLoopback } from './hosts.js'

/** Every value but `hosts` and the user's name counts as a secret. */
export interface Credential {
  /** Where it may be sent, written as in `allow`. Off the loopback address, plain HTTP needs `http://` here. */
  readonly hosts: readonly string[]
  readonly bearer?: string
  readonly basic?: { readonly user: string; readonly password: string }
  readonly headers?: Readonly<Record<string, string>>
  readonly query?: Readonly<Record<string, string>>
}

export const Credential = C.shape(
  { hosts: C.list(C.name, 1) },
  {
    bearer: C.name,
    basic: C.shape({ user: C.text, password: C.text }, {}),
    headers: C.record(C.name),
    query: C.record(C.name),
  },
)

export interface Signer {
  readonly secrets: readonly string[]
  /** Adds the credential to a request, or refuses the URL. */
  readonly sign: (url: URL, headers: Headers) => void
  /** Takes it out of a URL that a redirect has copied it to. */
  readonly unsign: (url: URL) => void
}

/** `url.searchParams` would spell the whole query anew, which breaks a signed URL and some servers. */
function editQuery(url: URL, isDropped: (key: string, value: string) => boolean, added = ''): void {
  const pairs = url.search === '' ? [] : url.search.slice(1).split('&')
  const kept = pairs.filter((pair) => ![...new URLSearchParams(pair)].some(([key, value]) => isDropped(key, value)))
  if (added !== '' || kept.length < pairs.length) url.search = (added === '' ? kept : [...kept, added]).join('&')
}

export function createSigner(name: string, { hosts, bearer, basic, headers = {}, query = {} }: Credential): Signer {
  const place = `http.credentials.${name}.hosts`
  const covers = compileHosts(hosts, place)
  const inClear = compileHosts(
    hosts.filter((host) => /^http:\/\//i.test(host)),
    place,
  )
  const added = Object.entries({
    ...headers,
    ...(bearer !== undefined && { authorization: `Bearer ${bearer}` }),
    ...(basic && { authorization: `Basic ${base64(`${basic.user}:${basic.password}`)}` }),
  })
  const refuse = (reason: string): Error => finalError('HOST_NOT_ALLOWED', `The credential ${quote(name)} ${reason}`)
  return {
    // Some services take their key as the user's name, with no password.
    secrets: [
      ...added.map(([, value]) => value),
      ...Object.values(query),
      ...(basic ? [basic.password || basic.user] : []),
    ],
    sign(url, sent) {
      if (!covers(url)) throw refuse(`is for ${quoteAll(hosts)}, not for ${quote(url.host)}.`)
      if (url.protocol === 'http:' && !isLoopback(url) && !inClear(url))
        throw refuse(`is not sent unencrypted. Use https, or add "http://${url.host}" to its hosts.`)
      for (const [header, value] of added) sent.set(header, value)
      editQuery(url, (key) => Object.hasOwn(query, key), new URLSearchParams(query).toString())
    },
    unsign(url) {
      const secrets = Object.values(query)
      editQuery(url, (_, value) => secrets.includes(value))
    },
  }
}
