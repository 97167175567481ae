// Which URLs a list of hosts covers. Both sides go through the URL parser, so they are compared as `fetch` reads them.
import { quote } from '../../../value/json.js'
import { finalError } from '../failure.js'

const PATTERN = /^(?:(https?:)\/\/)?(\*\.)?(\[[\da-f:.]+\]|[^\s/\\:@?#,;*[\]]+)(?::(\d{1,5}))?\/?$/i

const getHostName = ({ hostname }: URL): string => hostname.replace(/\.$/, '')
const getPort = ({ port, protocol }: URL): number => Number(port || (protocol === 'https:' ? 443 : 80))

export const isLoopback = (url: URL): boolean => /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(getHostName(url))

function compileHost(pattern: string, place: string): (url: URL) => boolean {
  if (pattern === '*') return () => true
  const [, protocol, below, host, port] = PATTERN.exec(pattern.trim()) ?? []
  if (host === undefined || !URL.canParse(`http://${host}`))
    throw finalError(
      'CONFIG_INVALID',
      `${place}: ${quote(pattern)} is not a host. Write it like "api.example.com", "*.example.com", "localhost:8080" or "https://example.com", with no path.`,
    )
  const name = getHostName(new URL(`http://${host}`))
  return (url) =>
    (below ? getHostName(url).endsWith(`.${name}`) : getHostName(url) === name) &&
    (protocol === undefined || url.protocol === protocol.toLowerCase()) &&
    (port === undefined || getPort(url) === Number(port))
}

/** A pattern that names no scheme or no port covers them all. */
export function compileHosts(patterns: readonly string[], place: string): (url: URL) => boolean {
  const tests = patterns.map((pattern) => compileHost(pattern, place))
  return (url) => tests.some((covers) => covers(url))
}
