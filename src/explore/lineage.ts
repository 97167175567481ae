// Follows the values of a trial through its writes and its children, by the nodes' facts.
import * as E from 'fp-ts/lib/Either.js'
import type { Done } from '../machine/model/executor.js'
import type { Term } from '../analysis/facts.js'
import type { Graph } from '../machine/model/graph.js'
import type { Write } from '../state/commit.js'
import { reduce } from '../state/reduce.js'
import { fieldOf, isReserved, type State } from '../state/field.js'
import { equal } from '../value/equality.js'
import { type MaybeJson, isList, getOwn } from '../value/json.js'
import { addTo } from '../value/lists.js'
import { segment } from '../value/path.js'
import { INPUT } from './cell.js'
import { interpretTerm } from './interpret-term.js'
import {
  blend,
  filtered,
  fixed,
  given,
  isFixed,
  list,
  object,
  type Origin,
  pick,
  PROVENANCE,
  recognise,
} from './origin.js'
import type { Moment, Reply, Trial } from './trial.js'

/** The fields of a frame as one of its steps began. */
export type Fields = (key: string) => Origin

export interface Lineage {
  readonly fieldsAt: (frame: number, step: number) => Fields
  /** The origins of what a moment wrote, in order. */
  readonly written: (moment: Moment) => readonly Origin[]
  /** The reserved keys that nodes of the main frame wrote, which no fact speaks of, each with those nodes. */
  readonly hidden: ReadonlyMap<string, ReadonlySet<string>>
}

type Locals = Readonly<Record<string, Origin>>

export const originOf = (term: Term, fields: Fields, locals: Locals = {}): Origin =>
  interpretTerm(term, PROVENANCE, { field: fields, local: (name) => getOwn(locals, name) ?? blend(undefined, []) })

/** The origin that the facts give, if it comes to what was really there. */
function borneOut(claimed: Origin | undefined, value: MaybeJson, atHand: () => readonly Origin[]): Origin {
  if (claimed && equal(claimed.value, value)) return claimed
  if (claimed && isFixed(claimed)) return blend(value, [])
  return recognise(value, claimed?.parts.length || claimed?.kind === 'given' ? [claimed] : atHand())
}

const LONGEST_FOLLOWED = 200

function reduced({ schema }: Graph, { key, reset }: Write, before: Origin, write: Origin): Origin {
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

const partOf = ({ source, answer }: Reply, key: string): Origin =>
  given({ source, path: [segment(key)] }, getOwn<MaybeJson>(answer, key))

/** `isFree` says which fields the search may set in the input. */
export function lineageOf(main: Graph, trial: Trial, isFree: (key: string) => boolean): Lineage {
  const histories = new Map<number, Map<string, { readonly step: number; readonly origin: Origin }[]>>()
  const written = new Map<Moment, Origin[]>()
  const hidden = new Map<string, Set<string>>()
  const latest = new Map<string, Reply>()
  /** The child frames of each visit of a node. */
  const broods = new Map<string, number[]>()
  const broodOf = (frame: number, step: number, node: string): string => `${frame} ${step} ${node}`
  trial.births.forEach(({ parent, step, node, index }, at) => {
    const key = broodOf(parent, step, node.id)
    // A node that spawns again starts afresh, but for the branches of a fork, which add up.
    if (index === 0 && !node.facts.forks) broods.delete(key)
    addTo(broods, key, at + 1)
  })
  const first = E.getOrElse((): State => ({}))(main.prepare(trial.input))
  /** The latest reply, if it was a failure: it is what a node that takes `on_error` writes. */
  let failed: Reply | undefined

  function firstOf(frame: number, key: string): Origin {
    const birth = trial.births[frame - 1]
    if (!birth)
      return isFree(key) ? given({ source: INPUT, path: [{ key }] }, getOwn(first, key)) : fixed(getOwn(first, key))
    const { node, parent, step, index, entry } = birth
    const [outer, value, { child }] = [fieldsAt(parent, step), getOwn(entry.state, key), node.facts]
    if (node.facts.forks) {
      const elders = (broods.get(broodOf(parent, step, node.id)) ?? []).filter((member) => member < frame)
      return equal(outer(key).value, value) ? outer(key) : fromBranches(elders, key, value)
    }
    if (!child) return blend(value, [])
    const locals: Locals = child.over
      ? { item: pick(originOf(child.over, outer), [segment(String(index))]), index: fixed(index) }
      : {}
    const passed = pick(originOf(child.input, outer, locals), [{ key }])
    const isUnset = isFixed(passed) && passed.value === undefined
    return borneOut(isUnset ? (getOwn(locals, key) ?? fixed(value)) : passed, value, () => [])
  }

  /** A field that is carried over from a branch: the last one that holds this value. */
  function fromBranches(frames: readonly number[], key: string, value: MaybeJson): Origin {
    const held = frames.map((frame) => fieldsAt(frame, Infinity)(key))
    return held.findLast((origin) => equal(origin.value, value)) ?? blend(value, held)
  }

  const firsts = new Map<string, Origin>()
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

  function resultOf(frame: number, term: Term | undefined): Origin {
    const fields = fieldsAt(frame, Infinity)
    const keys = new Set([...Object.keys(trial.births[frame - 1]?.entry.state ?? {}), ...writtenKeys(frame)])
    const all = (): Origin => object([...keys].filter((key) => !isReserved(key)).map((key) => [key, fields(key)]))
    const claimed = term ? originOf(term, fields) : all()
    return borneOut(claimed, trial.results.get(frame), () => [all()])
  }

  /** What `answer` and `meta` stand for, and what else the node had at hand. */
  function scopeOf({ node, frame, snapshot, name }: Moment, done: Done): { locals: Locals; others: Origin[] } {
    const { child } = node.facts
    if (done.caught) return { locals: {}, others: failed ? [partOf(failed, 'code'), partOf(failed, 'fail')] : [] }
    if (child) {
      const brood = broods.get(broodOf(frame, snapshot.step, node.id)) ?? []
      const results = brood.map((member) => resultOf(member, child.result))
      const answer = child.over ? list(results, originOf(child.over, fieldsAt(frame, snapshot.step))) : results[0]
      const value = done.result ? done.result.answer : answer?.value
      return { locals: { answer: borneOut(answer, value, () => results) }, others: results }
    }
    const reply = latest.get(`${frame} ${name}`) ?? latest.get(name)
    // A node that asked nobody has the label that it picked as its answer.
    if (!reply) return { locals: done.label === undefined ? {} : { answer: fixed(done.label) }, others: [] }
    const ok = partOf(reply, 'ok' in reply.answer ? 'ok' : 'fail')
    const answer = done.result ? borneOut(ok, done.result.answer, () => [ok]) : ok
    return { locals: { answer, meta: partOf(reply, 'meta') }, others: [ok] }
  }

  function record(moment: Moment, done: Done): void {
    const { graph, node, frame, snapshot } = moment
    const fields = fieldsAt(frame, snapshot.step)
    const { locals, others } = scopeOf(moment, done)
    function atHand(): Origin[] {
      const near = [...others, ...node.facts.reads.map((read) => originOf({ ...read, filters: [] }, fields))]
      return near.length > 0 ? near : writtenKeys(frame).map(fields)
    }
    function originOfWrite({ key, value }: Write): Origin {
      if (isReserved(key)) {
        if (frame === 0) hidden.set(key, (hidden.get(key) ?? new Set<string>()).add(node.id))
        return fixed(value)
      }
      if (node.facts.forks) return fromBranches(broods.get(broodOf(frame, snapshot.step, node.id)) ?? [], key, value)
      if (done.caught) return blend(value, [object(others.map((part, at) => [at === 0 ? 'code' : 'message', part]))])
      const term = node.facts.writes.find((fact) => fact.key === key && !fact.caught)?.term
      return borneOut(term && originOf(term, fields, locals), value, atHand)
    }
    const origins = done.writes.map(originOfWrite)
    written.set(moment, origins)
    const history = histories.get(frame) ?? new Map<string, { step: number; origin: Origin }[]>()
    histories.set(frame, history)
    done.writes.forEach((write, at) => {
      const origin = reduced(graph, write, fieldsAt(frame, Infinity)(write.key), origins[at] ?? fixed(write.value))
      addTo(history, write.key, { step: snapshot.step, origin })
    })
  }

  for (const moment of trial.moments) {
    const { reply, result, frame, name } = moment
    // A node may be given an answer for which another asked, or one from the cache.
    if (reply) latest.set(`${frame} ${name}`, reply).set(reply.request.node, reply)
    if (reply) failed = 'fail' in reply.answer ? reply : undefined
    if (E.isRight(result) && result.right.kind === 'done' && result.right.writes.length > 0)
      record(moment, result.right)
  }
  return { fieldsAt, hidden, written: (moment) => written.get(moment) ?? [] }
}
