// A fork runs its branches as child frames, in rounds. A round runs every unfinished branch as far as it can go. If
// some came to a person, the first is asked, and the next round continues that branch and starts the others afresh.
import * as E from 'fp-ts/lib/Either.js'
import { done, type Result, type Snapshot, spawn } from '../../../machine/model/executor.js'
import type { ChildSpec, Entry } from '../../../machine/model/graph.js'
import { LOOP_COUNTS } from '../../../nodes/types/loop.js'
import { numberRequests } from '../../../nodes/wrappers/request-index.js'
import type { State } from '../../../state/field.js'
import * as C from '../../../value/codec.js'
import { fail, type Fault } from '../../../value/fault.js'
import { type Json, type JsonList, type JsonObject, pickKeys, quote } from '../../../value/json.js'
import { Scalar } from '../document.js'
import { BranchEnd, BranchResults, NextNode, NodesRun, OpenQuestion, Reply } from '../notes.js'
import { strictlyEqual } from '../values.js'
import { findJoin, listBranches, targetOn } from '../wiring.js'
import { defineKind, describeOutput, type Kind, write } from './define.js'
import {
  type Changes,
  decodeForkData,
  decodeMemory,
  EndingsCodec,
  type Memory,
  renameForkData,
  StartCodec,
} from './fork-data.js'
import { askPerson, findReplyKey, replyIn } from './human.js'

/** Studio's own keys that never count as a change. */
const VOLATILE = new Set([
  LOOP_COUNTS,
  '__steps',
  '__current_node_id',
  '__parallel_resume',
  '__parallel_results',
  '__human_passthrough',
])

const changesFrom = (before: State, after: State): Changes =>
  Object.entries(after)
    .filter(([key, value]) => !VOLATILE.has(key) && !(Object.hasOwn(before, key) && strictlyEqual(before[key], value)))
    .map(([key, value]) => ({ key, value }))

function toBranchResult(changes: Changes): Json {
  const [only] = changes
  if (changes.length < 2) return only ? only.value : []
  return Object.fromEntries(changes.map(({ key, value }) => [key, value]))
}

export const fork: Kind = (context) => {
  const { node, entryOf, canvas } = context
  const branches = listBranches(node)
  const join = findJoin(node)
  const onward = targetOn(node, 'default') === undefined ? [] : [join]

  function unfinished({ finished = [] }: Memory): typeof branches {
    const handles = new Set(finished.map(({ handle }) => handle))
    return branches.filter(({ handle }) => !handles.has(handle))
  }

  const afresh = (edges: typeof branches): JsonList => edges.map(({ target }) => ({ at: entryOf(target) }))

  function enter({ state: before }: Snapshot, item: Json): E.Either<Fault, Entry> {
    const start = decodeForkData(StartCodec, item)
    if (E.isLeft(start)) return start
    const { at, state = before, reply } = start.right
    if (!context.graph().nodes.has(at)) return fail('RUN_INVALID', `A branch begins at ${quote(at)}, which is no node.`)
    const count = reply === undefined ? NodesRun.write(0) : { ...NodesRun.write(1), ...Reply.write(reply) }
    return E.right({ state, notes: { ...NextNode.write([at]), ...BranchEnd.write(join), ...count } })
  }

  function gather(snapshot: Snapshot, endings: C.TypeOf<typeof EndingsCodec>, memory: Memory): Result {
    const finished = [...(memory.finished ?? [])]
    const edges = unfinished(memory)
    let paused: typeof memory.paused
    for (const [index, { state, question }] of endings.entries()) {
      // The changes of the branch that went on are counted from its pause, so what it wrote before is lost.
      const before = (index === 0 && memory.paused?.state) || snapshot.state
      if (question) paused ??= { question, state }
      else finished.push({ handle: edges[index]?.handle ?? '', changes: changesFrom(before, state) })
    }
    if (paused) return askPerson(snapshot, paused.question, { finished, paused })
    const byHandle = new Map(finished.map(({ handle, changes }) => [handle, toBranchResult(changes)]))
    const ordered = Object.fromEntries(branches.map(({ handle }) => [handle, byHandle.get(handle) ?? null]))
    return done({
      writes: finished.flatMap(({ changes }) => changes),
      notes: { ...NextNode.write(onward), ...BranchResults.write(ordered), ...(memory.paused && NodesRun.write(1)) },
    })
  }

  function goOn({ state: before }: Snapshot, reply: string, memory: Memory): Result {
    const person = canvas.nodes.get(memory.paused?.question.node ?? '')
    if (!memory.paused || !person) return fail('RUN_INVALID', 'The run does not say which branch of a fork waits.')
    // Studio does not save the volatile keys with a paused branch.
    const state = { ...before, ...pickKeys(memory.paused.state, (key) => !VOLATILE.has(key)) }
    const continued: JsonObject =
      reply === ''
        ? { at: entryOf(person.id), state: { ...state, [findReplyKey({ ...context, node: person })]: '' } }
        : { at: person.id, state, reply }
    return spawn([continued, ...afresh(unfinished(memory).slice(1))], 1)
  }

  const children: ChildSpec = {
    graph: context.graph,
    namespace: '',
    enter,
    leave({ state, notes }) {
      const question = OpenQuestion.read(notes)
      return E.right({ state, ...(question && { question }) })
    },
    gather: (snapshot, results, remembered) =>
      E.flatMap(decodeMemory(remembered), (memory) =>
        E.flatMap(decodeForkData(EndingsCodec, results), (endings) => gather(snapshot, endings, memory)),
      ),
    rename: renameForkData,
  }
  return {
    forks: true,
    executor: numberRequests({
      children,
      asks: ['human'],
      run: () => spawn(afresh(branches), 1),
      receive: (snapshot, answer, request, memory) =>
        E.flatMap(replyIn(answer, request), (reply) =>
          E.flatMap(decodeMemory(memory), (own) => goOn(snapshot, reply, own)),
        ),
      // It mends nothing. Having one makes the other branches run when one has failed.
      recover: (_, failure) => E.left(failure),
    }),
  }
}

export const join = defineKind({ output_key: Scalar }, (_, context) => {
  const output = describeOutput(context, 'parallel_results', { kind: 'unknown', type: 'object' })
  return {
    executor: {
      run: ({ notes }) =>
        done({ writes: [write(output.key, BranchResults.read(notes) ?? [])], notes: BranchResults.write(null) }),
    },
    writes: [output],
    waits: true,
  }
})
