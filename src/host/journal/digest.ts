// A checksum of what a run has decided (JRN-10). A replay that decides otherwise gets another, and is refused.
// Journals hold its values, so they must never change.
import type { RunEvent, Visit } from '../../machine/model/event.js'
import type { ChildrenState, FrameControl, Run, Task } from '../../machine/model/run.js'

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1)
  return product ^ (product >>> 15)
}

function hashText(text: string, seed: number): number {
  let hash = mix(seed, text.length)
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index))
  return hash
}

/** A value that is passed on from step to step, such as a chat's message, is read only once. */
const hashes = new WeakMap<object, number>()

function remember(value: object, compute: () => number): number {
  const known = hashes.get(value)
  if (known !== undefined) return known
  const hash = compute()
  if (Object.isFrozen(value)) hashes.set(value, hash)
  return hash
}

function hashValue(value: unknown): number {
  if (typeof value === 'string') return hashText(value, 1)
  if (typeof value !== 'object' || value === null) return hashText(JSON.stringify(value ?? null), 2)
  return remember(value, () =>
    Array.isArray(value)
      ? value.reduce((hash: number, item) => mix(hash, hashValue(item)), 3)
      : Object.entries(value).reduce((hash, [key, member]) => mix(hashText(key, hash), hashValue(member)), 4),
  )
}

/** A caught fault's message is left out, since a later stepfold may word it otherwise. */
const describeOutcome = ({ label, caught, writes }: Omit<Visit, 'node'>): unknown =>
  caught ? 'caught' : [label, writes.map(({ key, value, reset }) => [key, value, reset === true])]

function hashEvent(event: RunEvent): number {
  if (event.type === 'ask') return hashValue([event.request.id, event.request.kind, event.request.payload])
  if (event.type !== 'step') return 0
  return hashValue([event.items, event.step, event.visits.map((visit) => [visit.node, describeOutcome(visit)])])
}

/** It is a sum, so the order in which the children of a map take their steps does not matter. */
export const addToDigest = (digest: number, event: RunEvent): number => (digest + hashEvent(event)) >>> 0

const hashEnded = (chunk: ChildrenState['ended'][number]): number =>
  remember(chunk, () =>
    chunk.reduce((sum, child) => (sum + hashValue([child.item, 'result' in child && child.result])) >>> 0, 0),
  )

function describeTask(task: Task): unknown {
  if (task.phase === 'done') return describeOutcome(task)
  if (task.phase !== 'spawned') return task.phase === 'asked' ? task.memory : task.phase
  const { items, live, ended } = task.brood
  const results = ended.reduce((sum, chunk) => (sum + hashEnded(chunk)) >>> 0, 0)
  return [items, results, live.map(({ frame }) => [frame.state, hashTasks(frame)])]
}

const hashTasks = (frame: FrameControl): number =>
  remember(frame, () => hashValue(frame.tasks.map((task) => [task.node, describeTask(task)])))

/**
 * A line's `check`. With `deep`, it also covers what no event has shown yet: the outcome of a node that waits for the
 * rest of its step, and the inputs and results of children.
 */
export function formatCheck(digest: number, run: Run, deep: boolean): string {
  const parts = [hashValue([digest, run.status]), ...(deep ? [hashTasks(run.frame)] : [])]
  return parts.map((part) => (part >>> 0).toString(16)).join('.')
}

export const matchesCheck = (check: string, digest: number, run: Run): boolean =>
  check === formatCheck(digest, run, check.includes('.'))
