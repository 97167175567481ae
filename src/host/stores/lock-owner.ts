// Who holds a lock. A lock expires unless it is renewed, but if its process is seen to have died, nobody need wait.
import { readFileSync, readlinkSync } from 'node:fs'
import { hostname } from 'node:os'
import { getErrorCode } from '../refuse.js'
import { sha256 } from '../sha256.js'

/** The same for processes that can see each other's ids. Containers on one machine cannot. */
function identifyMachine(): string {
  if (process.platform !== 'linux') return hostname()
  try {
    return readFileSync('/proc/sys/kernel/random/boot_id', 'utf8') + readlinkSync('/proc/self/ns/pid')
  } catch {
    return crypto.randomUUID()
  }
}

const MACHINE = sha256(identifyMachine()).slice(0, 16)

/** A name that is never used again, and tells which process it belongs to. */
export const makeOwnerName = (): string => `${MACHINE}_${process.pid}_${crypto.randomUUID()}`

/** False if the process lives, or is somewhere else. */
export function isKnownDead(owner: string): boolean {
  const [machine, pid] = owner.split('_')
  try {
    if (machine === MACHINE) process.kill(Number(pid), 0)
    return false
  } catch (error) {
    return getErrorCode(error) === 'ESRCH'
  }
}
