// A fork runs its branches as child frames, in rounds. A round runs every unfinished branch as far as it can go. If
// some came to a person, the first is asked, and the next round continues that branch and starts the others afresh.
import * as E from 'fp-ts/lib/Either.js'
import { done, type Entry, type ChildSpec, type Result, type Snapshot, spawn } from '../../../machine/model/executor.js'
import { LOOP_COUNTS } from '../../../nodes/types/loop.js'
import type { State } from '../../../state/field.js'
import * as C from '../../../value/codec.js'
import { abort } from '../../../value/fault.js'
import { type Json, type JsonList, type JsonObject, getOwn, pickKeys } from '../../../value/json.js'
import { Scalar } from '../document.js'
import { notesOf, Question } from '../schedule.js'
import { strictlyEqual } from '../values.js'
import { branchesOf, joinOf, targetOn } from '../wiring.js'
import { askPerson, replyIn, replyKeyOf } from './human.js'
import { defineKind, type Kind, outputOf, write } from './define.js'

const Changes = C.list(C.shape({ key: C.text, value: C.json }, {}))

/** `finished` is in the order in which the changes are written. */
const Memory = C.shape(
  {},
  {
    finished: C.list(C.shape({ handle: C.text, changes: Changes }, {})),
    paused: C.shape({ question: Question, state: C.object }, {}),
  },
)

/** How a branch begins. Without `state` it has the one from before the fork. */
const Start = C.shape({ at: C.text }, { state: C.object, reply: C.text })
const Endings = C.list(C.shape({ state: C.object }, { question: Question }))

const recalled = <A>(codec: C.Codec<A>, value: Json): A =>
  codec.is(value) ? value : abort('RUN_INVALID', 'What the run holds of a fork is damaged.')

/** Studio's own keys that never count as a change. */
const VOLATILE = new Set([
  LOOP_COUNTS,
  '__steps',
  '__current_node_id',
  '__parallel_resume',
  '__parallel_results',
  '__human_passthrough',
])

const changesFrom = (before: State, after: State): C.TypeOf<typeof Changes> =>
  Object.entries(after)
    .filter(([key, value]) => !VOLATILE.has(key) && !(Object.hasOwn(before, key) && strictlyEqual(before[key], value)))
    .map(([key, value]) => ({ key, value }))

function resultOf(changes: C.TypeOf<typeof Changes>): Json {
  const [only] = changes
  if (changes.length < 2) return only ? only.value : []
  return Object.fromEntries(changes.map(({ key, value }) => [key, value]))
}

export const fork: Kind = (context) => {
  const { node, entryOf, canvas } = context
  const branches = branchesOf(node)
  const join = joinOf(node)
  const onward = targetOn(node, 'default') === undefined ? [] : [join]

  function unfinished({ finished = [] }: C.TypeOf<typeof Memory>): typeof branches {
    const handles = new Set(finished.map(({ handle }) => handle))
    return branches.filter(({ handle }) => !handles.has(handle))
  }

  const afresh = (edges: typeof branches): JsonList => edges.map(({ target }) => ({ at: entryOf(target) }))

  function enter({ state: before }: Snapshot, item: Json): Entry {
    const { at, state = before, reply } = recalled(Start, item)
    return { state, at: [at], notes: reply === undefined ? { join, ran: 0 } : { join, ran: 1, reply } }
  }

  function gather(snapshot: Snapshot, results: JsonList, remembered: JsonObject): Result {
    const memory = recalled(Memory, remembered)
    const finished = [...(memory.finished ?? [])]
    const edges = unfinished(memory)
    let paused: typeof memory.paused
    for (const [index, { state, question }] of recalled(Endings, results).entries()) {
      // The changes of the branch that went on are counted from its pause, so what it wrote before is lost.
      const before = (index === 0 && memory.paused?.state) || snapshot.state
      if (question) paused ??= { question, state }
      else finished.push({ handle: edges[index]?.handle ?? '', changes: changesFrom(before, state) })
    }
    if (paused) return askPerson(snapshot, paused.question, { finished, paused })
    const byHandle = new Map(finished.map(({ handle, changes }) => [handle, resultOf(changes)]))
    const ordered = Object.fromEntries(branches.map(({ handle }) => [handle, byHandle.get(handle) ?? null]))
    return done({
      writes: finished.flatMap(({ changes }) => changes),
      notes: { onward, results: ordered, ...(memory.paused && { ran: 1 }) },
    })
  }

  function goOn({ state: before }: Snapshot, reply: string, remembered: JsonObject): Result {
    const memory = recalled(Memory, remembered)
    const person = canvas.nodes.get(memory.paused?.question.node ?? '')
    if (!memory.paused || !person) return abort('RUN_INVALID', 'The run does not say which branch of a fork waits.')
    // Studio does not save the volatile keys with a paused branch.
    const state = { ...before, ...pickKeys(memory.paused.state, (key) => !VOLATILE.has(key)) }
    const continued: JsonObject =
      reply === ''
        ? { at: entryOf(person.id), state: { ...state, [replyKeyOf({ ...context, node: person })]: '' } }
        : { at: person.id, state, reply }
    return spawn([continued, ...afresh(unfinished(memory).slice(1))], 1)
  }

  const children: ChildSpec = {
    graph: context.graph,
    inline: true,
    enter: (snapshot, item) => E.right(enter(snapshot, item)),
    leave({ state, notes }) {
      const { question } = notesOf(notes)
      return E.right({ state, ...(question && { question }) })
    },
    gather,
  }
  return {
    executor: {
      children,
      asks: ['human'],
      run: () => spawn(afresh(branches), 1),
      receive: (snapshot, answer, request, memory) =>
        E.flatMap(replyIn(answer, request), (reply) => goOn(snapshot, reply, memory)),
      // It mends nothing. Having one makes the other branches run when one has failed.
      recover: (_, failure) => E.left(failure),
    },
  }
}

export const join = defineKind({ output_key: Scalar }, (_, context) => {
  const output = outputOf(context, 'parallel_results', { kind: 'unknown', type: 'object' })
  return {
    executor: {
      run: ({ notes }) =>
        done({ writes: [write(output.key, getOwn(notes, 'results') ?? [])], notes: { results: null } }),
    },
    writes: [output],
    waits: true,
  }
})
