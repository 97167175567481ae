// The values of `format` that are asserted: the library's, with a `url` that takes time proportional to the text.
import { format } from '@cfworker/json-schema'
import { getOwn } from '../value/json.js'

const SCHEME = /^(?:https?|ftp):\/\//i
/** A host comes first or after a user's name, and before an optional port and path. */
const HOSTS = /(?:^|(?<=.)@)([^@/:]*)(?::\d{2,5})?(?=\/|$)/g
const DOMAIN = /^[a-z\d\u00a1-\uffff.-]+$/iu
const TOP_LEVEL = /^[a-z\u00a1-\uffff]{2,}$/iu

/** The library's test doubles its time with each letter of a name, so it is asked only which addresses are public. */
function isHost(host: string): boolean {
  if (/^\d{1,3}(?:\.\d{1,3}){3}$/.test(host)) return format['url']?.(`http://${host}`) === true
  const dot = host.lastIndexOf('.')
  return dot > 0 && DOMAIN.test(host) && !/^[.-]|[.-]{2}/.test(host) && TOP_LEVEL.test(host.slice(dot + 1))
}

const isUrl = (text: string): boolean =>
  SCHEME.test(text) &&
  !/\s/.test(text) &&
  [...text.replace(SCHEME, '').matchAll(HOSTS)].some(([, host = '']) => isHost(host))

/** An unknown format fits any text. */
export const fitsFormat = (name: string, text: string): boolean =>
  name === 'url' ? isUrl(text) : (getOwn(format, name)?.(text) ?? true)
