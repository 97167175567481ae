// Loads the packages that only some users need, which are optional peers.
import { messageOf } from '../value/fault.js'
import { own } from '../value/json.js'
import { HandlerError } from './handler.js'

/** The major version of each peer that works. The newest may need a later Node. */
const MAJORS: Readonly<Record<string, number>> = {
  '@ai-sdk/openai-compatible': 2,
  '@modelcontextprotocol/sdk': 1,
  '@temporalio/activity': 1,
  '@temporalio/client': 1,
  '@temporalio/common': 1,
  '@temporalio/worker': 1,
  '@temporalio/workflow': 1,
  ai: 6,
  minisearch: 7,
  nodemailer: 10,
}

function withVersion(name: string): string {
  const major = own(MAJORS, name)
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
