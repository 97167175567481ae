// A run against scripted answers, in rounds: timers and the cache are settled, then every pending request takes its
// node's next entry, and all are delivered together.
import * as E from 'fp-ts/lib/Either.js'
import { advanceUnpublished, publish } from '../machine/advance.js'
import { acceptAnswer, type Asker, findAskers } from '../machine/answers.js'
import type { RunEvent } from '../machine/model/event.js'
import type { Answer, Request } from '../machine/model/executor.js'
import type { Program } from '../machine/model/graph.js'
import { guardCall, type Input, readOptions, start, type StartOptions } from '../machine/operations.js'
import type { Run } from '../machine/model/run.js'
import { LOOP_COUNTS } from '../nodes/types/loop.js'
import { isReserved, type State } from '../state/field.js'
import type { Fault } from '../value/fault.js'
import { type Json, type JsonObject, pickKeys } from '../value/json.js'
import { addTo } from '../value/lists.js'
import { decodeScript, summariseRequest, instantHost, type Script } from './script.js'

/** What a scripted run came to. */
export interface Simulation<S extends State = State> {
  readonly status: 'done' | 'waiting' | 'failed'
  /** The last committed state, less the keys starting `__` but for `__loop_iterations`. Absent if the run was refused. */
  readonly state?: S
  /** How often each node completed. */
  readonly visits: Readonly<Record<string, number>>
  /** The main part of each request that a node made, in order: a prompt, a query, a tool's arguments. */
  readonly requests: Readonly<Record<string, readonly Json[]>>
  /** The whole payloads of the same requests. */
  readonly payloads: Readonly<Record<string, readonly JsonObject[]>>
  /** The entries that no request took, and those that were refused. */
  readonly unused: Readonly<Record<string, readonly Answer[]>>
  /** With `waiting`: the nodes that wait, sorted. */
  readonly waiting?: readonly string[]
  /** With `failed`: the fault's code. */
  readonly error?: string
  readonly fault?: Fault
  /** The run itself, which `resume` can take on. Absent if it was refused. */
  readonly run?: Run<S>
}

/** A state as reports show it: of the reserved keys, only the loops' counts. */
export const shownState = (state: State): State => pickKeys(state, (key) => key === LOOP_COUNTS || !isReserved(key))

/** The result of a run that never began. */
export const refusal = (fault: Fault): Simulation => ({
  status: 'failed',
  visits: {},
  requests: {},
  payloads: {},
  unused: {},
  error: fault.code,
  fault,
})

const mapLists = <A, B>(
  lists: Iterable<readonly [string, readonly A[]]>,
  change: (item: A) => B,
): Record<string, B[]> => Object.fromEntries([...lists].map(([node, items]) => [node, items.map(change)]))

/** Hands out a script's entries, skipping those that the node refuses. */
export function createAnswerQueue(
  program: Program,
  script: ReadonlyMap<string, readonly Answer[]>,
): { deal: (asker: Asker) => Answer | undefined; unused: () => Simulation['unused'] } {
  const dealt = new Map<string, number>()
  const unused = new Map<string, Answer[]>()
  return {
    deal(asker) {
      const { node } = asker.request
      const entries = script.get(node) ?? []
      for (let index = dealt.get(node) ?? 0, entry; (entry = entries[index]); index++) {
        dealt.set(node, index + 1)
        const answer = acceptAnswer(program, asker, entry)
        if (E.isRight(answer)) return answer.right
        addTo(unused, node, entry)
      }
      return undefined
    },
    unused() {
      for (const [node, entries] of script)
        for (const entry of entries.slice(dealt.get(node))) addTo(unused, node, entry)
      return Object.fromEntries(unused)
    },
  }
}

/** What a run's report needs that the run does not hold. */
export interface Tally {
  readonly count: (event: RunEvent) => void
  /** Notes a request to the outside, once however often it is given. */
  readonly note: (request: Request) => void
  readonly sum: (run: Run, unused: Simulation['unused']) => Simulation
}

export function createTally(): Tally {
  const visits = new Map<string, number>()
  const asked = new Map<string, Request[]>()
  const noted = new Set<string>()
  return {
    count(event) {
      if (event.type === 'step')
        for (const { node } of event.visits) if (node !== null) visits.set(node, (visits.get(node) ?? 0) + 1)
    },
    note(request) {
      if (!noted.has(request.id)) addTo(asked, request.node, request)
      noted.add(request.id)
    },
    sum(run, unused) {
      const { fault, pending } = run
      return {
        status: fault ? 'failed' : pending.length > 0 ? 'waiting' : 'done',
        state: shownState(run.state),
        visits: Object.fromEntries(visits),
        requests: mapLists(asked, summariseRequest),
        payloads: mapLists(asked, ({ payload }) => payload),
        unused,
        ...(pending.length > 0 && { waiting: [...new Set(pending.map(({ node }) => node))].sort() }),
        ...(fault && { error: fault.code, fault }),
        run,
      }
    },
  }
}

function answersBy(askers: Iterable<Asker>, answerOf: (asker: Asker) => Answer | undefined): Map<string, Answer> {
  const answers = new Map<string, Answer>()
  for (const asker of askers) {
    const answer = answerOf(asker)
    if (answer) answers.set(asker.request.id, answer)
  }
  return answers
}

/** Yields each time the script has nothing more for a waiting run, and takes accepted answers to go on with, or none. */
export type Rehearsal = Generator<Run, Simulation, ReadonlyMap<string, Answer> | undefined>

export function* rehearse(
  program: Program,
  input: object | undefined,
  script: ReadonlyMap<string, readonly Answer[]>,
  options?: StartOptions,
): Rehearsal {
  const tally = createTally()
  const read = readOptions(options)
  if (E.isLeft(read)) return refusal(read.left)
  const listener = read.right.onEvent
  function onEvent(event: RunEvent): void {
    tally.count(event)
    listener?.(event)
  }
  const first = start(program, input, { ...read.right, onEvent })
  if (E.isLeft(first)) return refusal(first.left)

  const dealer = createAnswerQueue(program, script)
  const instant = instantHost()
  function scripted(asker: Asker): Answer | undefined {
    tally.note(asker.request)
    return dealer.deal(asker)
  }

  let run: Run = first.right
  while (run.status === 'waiting') {
    const askers = [...findAskers(program, run).values()]
    const settled = answersBy(askers, ({ request }) => instant(request))
    const dealt = settled.size > 0 ? settled : answersBy(askers, scripted)
    const answers = dealt.size > 0 ? dealt : yield (run = publish(run))
    if (!answers?.size) break
    run = advanceUnpublished(program, run, { answers, onEvent })
  }
  return tally.sum(publish(run), dealer.unused())
}

function finish(rehearsal: Rehearsal): Simulation {
  const next = rehearsal.next()
  return next.done ? next.value : finish(rehearsal)
}

/** Runs a workflow against scripted answers, for tests. Timers pass at once, and the cache starts empty. */
export function simulate<S extends State>(
  program: Program<S>,
  input?: Input<S>,
  answers: Script = {},
  options?: StartOptions,
): Simulation<S> {
  const result = guardCall(program, () =>
    E.flatMap(decodeScript(answers), (script) => E.right(finish(rehearse(program, input, script, options)))),
  )
  return (E.isLeft(result) ? refusal(result.left) : result.right) as Simulation<S>
}
