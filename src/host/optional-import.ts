// Loads the packages that only some users need, which are optional peers.
import manifest from '../../package.json' with { type: 'json' }
import { messageOf } from '../value/fault.js'
import { getOwn } from '../value/json.js'
import { HandlerError } from './handler.js'

/** With the major version that works, since the newest may need a later Node. */
function withVersion(name: string): string {
  const major = /\d+/.exec(getOwn<string>(manifest.peerDependencies, name) ?? '')?.[0]
  return major === undefined ? name : `${name}@${major}`
}

/** A package that is there but lacks a dependency of its own is broken, not missing, and keeps Node's message. */
const isMissing = (thrown: unknown, names: readonly string[]): boolean => {
  const missing = /Cannot find (?:package|module) '([^']+)'/.exec(messageOf(thrown))?.[1]
  return names.some((name) => missing === name || missing?.startsWith(`${name}/`))
}

/**
 * `importPeer(() => import('ai'), 'ai')`. If a named package is not installed, throws a final `HandlerError` of code
 * `PEER_MISSING`, whose message holds the command that installs them all.
 */
export async function importPeer<Module>(load: () => Promise<Module>, ...names: readonly string[]): Promise<Module> {
  try {
    return await load()
  } catch (thrown) {
    if (!isMissing(thrown, names)) throw thrown
    throw new HandlerError(
      `This needs ${names.join(' and ')}, which stepfold does not install by itself. Run: npm install ${names.map(withVersion).join(' ')}`,
      { code: 'PEER_MISSING', retry: false },
    )
  }
}
