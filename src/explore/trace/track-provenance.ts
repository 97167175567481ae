// Follows the values of a run through its writes and its children, by the nodes' facts.
import * as E from 'fp-ts/lib/Either.js'
import type { Done } from '../../machine/model/executor.js'
import type { Term } from '../../analysis/facts.js'
import type { Graph } from '../../machine/model/graph.js'
import type { Write } from '../../state/commit.js'
import { reduce } from '../../state/reduce.js'
import { fieldOf, isReserved, type State } from '../../state/field.js'
import { equal } from '../../value/equality.js'
import { type MaybeJson, isList, getOwn } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import { segment } from '../../value/path.js'
import { INPUT } from '../../symbolic/variable.js'
import { interpretTerm } from '../../symbolic/interpret-term.js'
import {
  blend,
  filtered,
  fixed,
  given,
  isFixed,
  list,
  object,
  type Provenance,
  pick,
  PROVENANCE,
  recognise,
} from '../../symbolic/provenance.js'
import type { TraceEntry, Reply, TracedRun } from './traced-run.js'

/** The fields of a frame as one of its steps began. */
export type Fields = (key: string) => Provenance

export interface ProvenanceTable {
  readonly fieldsAt: (frame: number, step: number) => Fields
  /** The provenance of each value that a call wrote, in order. */
  readonly written: (call: TraceEntry) => readonly Provenance[]
  /** The reserved keys that nodes of the main frame wrote, which no fact speaks of, each with those nodes. */
  readonly hidden: ReadonlyMap<string, ReadonlySet<string>>
}

type Locals = Readonly<Record<string, Provenance>>

export const traceTerm = (term: Term, fields: Fields, locals: Locals = {}): Provenance =>
  interpretTerm(term, PROVENANCE, { field: fields, local: (name) => getOwn(locals, name) ?? blend(undefined, []) })

/** The provenance that the facts give, if its value is the one that the run had. Otherwise a guess. */
function confirmClaim(
  claimed: Provenance | undefined,
  value: MaybeJson,
  atHand: () => readonly Provenance[],
): Provenance {
  if (claimed && equal(claimed.value, value)) return claimed
  if (claimed && isFixed(claimed)) return blend(value, [])
  return recognise(value, claimed?.parts.length || claimed?.kind === 'given' ? [claimed] : atHand())
}

const LONGEST_FOLLOWED = 200

function reduced({ schema }: Graph, { key, reset }: Write, before: Provenance, write: Provenance): Provenance {
  const field = fieldOf(schema, key)
  if (!field || reset || field.reducer === 'replace') return write
  if (isList(before.value) && before.value.length > LONGEST_FOLLOWED) return blend(before.value, [before, write])
  const value = E.getOrElse((): MaybeJson => before.value)(reduce(field, before.value, write.value ?? null))
  if (isFixed(before) && isFixed(write)) return fixed(value)
  const [addend, sum] = isFixed(before) ? [before.value ?? 0, write] : [write.value, before]
  if (field.reducer !== 'add' || typeof addend !== 'number' || !(isFixed(before) || isFixed(write)))
    return blend(value, [before, write])
  const shifted = filtered(sum, 'plus', [fixed(addend)])
  return shifted.kind === 'filtered' ? { ...shifted, value } : blend(value, [sum])
}

const partOf = ({ source, answer }: Reply, key: string): Provenance =>
  given({ source, path: [segment(key)] }, getOwn<MaybeJson>(answer, key))

/** `isFree` says which fields the search may set in the input. */
export function trackProvenance(main: Graph, traced: TracedRun, isFree: (key: string) => boolean): ProvenanceTable {
  const histories = new Map<number, Map<string, { readonly step: number; readonly origin: Provenance }[]>>()
  const written = new Map<TraceEntry, Provenance[]>()
  const hidden = new Map<string, Set<string>>()
  const latest = new Map<string, Reply>()
  /** The child frames of each visit of a node. */
  const childFrames = new Map<string, number[]>()
  const toVisitKey = (frame: number, step: number, node: string): string => `${frame} ${step} ${node}`
  traced.childStarts.forEach(({ parent, step, node, index }, at) => {
    const key = toVisitKey(parent, step, node.id)
    // A node that spawns again starts afresh, but for the branches of a fork, which add up.
    if (index === 0 && !node.facts.forks) childFrames.delete(key)
    addTo(childFrames, key, at + 1)
  })
  const first = E.getOrElse((): State => ({}))(main.prepare(traced.input))
  /** The latest reply, if it was a failure: it is what a node that takes `on_error` writes. */
  let failed: Reply | undefined

  function firstOf(frame: number, key: string): Provenance {
    const childStart = traced.childStarts[frame - 1]
    if (!childStart)
      return isFree(key) ? given({ source: INPUT, path: [{ key }] }, getOwn(first, key)) : fixed(getOwn(first, key))
    const { node, parent, step, index, entry } = childStart
    const [outer, value, { child }] = [fieldsAt(parent, step), getOwn(entry.state, key), node.facts]
    if (node.facts.forks) {
      const elders = (childFrames.get(toVisitKey(parent, step, node.id)) ?? []).filter((member) => member < frame)
      return equal(outer(key).value, value) ? outer(key) : fromBranches(elders, key, value)
    }
    if (!child) return blend(value, [])
    const locals: Locals = child.over
      ? { item: pick(traceTerm(child.over, outer), [segment(String(index))]), index: fixed(index) }
      : {}
    const passed = pick(traceTerm(child.input, outer, locals), [{ key }])
    const isUnset = isFixed(passed) && passed.value === undefined
    return confirmClaim(isUnset ? (getOwn(locals, key) ?? fixed(value)) : passed, value, () => [])
  }

  /** A field that is carried over from a branch: the last one that holds this value. */
  function fromBranches(frames: readonly number[], key: string, value: MaybeJson): Provenance {
    const held = frames.map((frame) => fieldsAt(frame, Infinity)(key))
    return held.findLast((origin) => equal(origin.value, value)) ?? blend(value, held)
  }

  const firsts = new Map<string, Provenance>()
  const fieldsAt =
    (frame: number, step: number): Fields =>
    (key) => {
      const history = histories.get(frame)?.get(key)
      const entry = history?.findLast((write) => write.step < step)
      if (entry) return entry.origin
      const origin = firsts.get(`${frame} ${key}`) ?? firstOf(frame, key)
      firsts.set(`${frame} ${key}`, origin)
      return origin
    }

  const writtenKeys = (frame: number): string[] => [...(histories.get(frame)?.keys() ?? [])]

  function resultOf(frame: number, term: Term | undefined): Provenance {
    const fields = fieldsAt(frame, Infinity)
    const keys = new Set([...Object.keys(traced.childStarts[frame - 1]?.entry.state ?? {}), ...writtenKeys(frame)])
    const all = (): Provenance => object([...keys].filter((key) => !isReserved(key)).map((key) => [key, fields(key)]))
    const claimed = term ? traceTerm(term, fields) : all()
    return confirmClaim(claimed, traced.results.get(frame), () => [all()])
  }

  /** What `answer` and `meta` stand for, and what else the node had at hand. */
  function scopeOf({ node, frame, snapshot, name }: TraceEntry, done: Done): { locals: Locals; others: Provenance[] } {
    const { child } = node.facts
    if (done.caught) return { locals: {}, others: failed ? [partOf(failed, 'code'), partOf(failed, 'fail')] : [] }
    if (child) {
      const siblings = childFrames.get(toVisitKey(frame, snapshot.step, node.id)) ?? []
      const results = siblings.map((member) => resultOf(member, child.result))
      const answer = child.over ? list(results, traceTerm(child.over, fieldsAt(frame, snapshot.step))) : results[0]
      const value = done.result ? done.result.answer : answer?.value
      return { locals: { answer: confirmClaim(answer, value, () => results) }, others: results }
    }
    const reply = latest.get(`${frame} ${name}`) ?? latest.get(name)
    // A node that asked nobody has the label that it picked as its answer.
    if (!reply) return { locals: done.label === undefined ? {} : { answer: fixed(done.label) }, others: [] }
    const ok = partOf(reply, 'ok' in reply.answer ? 'ok' : 'fail')
    const answer = done.result ? confirmClaim(ok, done.result.answer, () => [ok]) : ok
    return { locals: { answer, meta: partOf(reply, 'meta') }, others: [ok] }
  }

  function record(call: TraceEntry, done: Done): void {
    const { graph, node, frame, snapshot } = call
    const fields = fieldsAt(frame, snapshot.step)
    const { locals, others } = scopeOf(call, done)
    function atHand(): Provenance[] {
      const near = [...others, ...node.facts.reads.map((read) => traceTerm({ ...read, filters: [] }, fields))]
      return near.length > 0 ? near : writtenKeys(frame).map(fields)
    }
    function originOfWrite({ key, value }: Write): Provenance {
      if (isReserved(key)) {
        if (frame === 0) hidden.set(key, (hidden.get(key) ?? new Set<string>()).add(node.id))
        return fixed(value)
      }
      if (node.facts.forks)
        return fromBranches(childFrames.get(toVisitKey(frame, snapshot.step, node.id)) ?? [], key, value)
      if (done.caught) return blend(value, [object(others.map((part, at) => [at === 0 ? 'code' : 'message', part]))])
      const term = node.facts.writes.find((fact) => fact.key === key && !fact.caught)?.term
      return confirmClaim(term && traceTerm(term, fields, locals), value, atHand)
    }
    const origins = done.writes.map(originOfWrite)
    written.set(call, origins)
    const history = histories.get(frame) ?? new Map<string, { step: number; origin: Provenance }[]>()
    histories.set(frame, history)
    done.writes.forEach((write, at) => {
      const origin = reduced(graph, write, fieldsAt(frame, Infinity)(write.key), origins[at] ?? fixed(write.value))
      addTo(history, write.key, { step: snapshot.step, origin })
    })
  }

  for (const call of traced.calls) {
    const { reply, result, frame, name } = call
    // A node may be given an answer for which another asked, or one from the cache.
    if (reply) latest.set(`${frame} ${name}`, reply).set(reply.request.node, reply)
    if (reply) failed = 'fail' in reply.answer ? reply : undefined
    if (E.isRight(result) && result.right.kind === 'done' && result.right.writes.length > 0) record(call, result.right)
  }
  return { fieldsAt, hidden, written: (call) => written.get(call) ?? [] }
}
