// One run of the real interpreter, with answers made up as they are asked for, and a record of all that its nodes did.
import type { RunEvent, Visit } from '../../machine/model/event.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Invariant, Program } from '../../machine/model/graph.js'
import type { State } from '../../state/field.js'
import type { Json, JsonObject } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import { answerSource, type Source } from '../../symbolic/variable.js'
import { BROKEN } from './invariant-nodes.js'
import { isLabelled, createAnswerJudge, labelled, toOutcomeKey } from './outcome-key.js'
import { expectedShape, fittingAnswers, otherAnswers } from './candidate-answers.js'
import type { Shape } from '../../symbolic/shape.js'
import { rehearse, type Simulation } from '../simulate.js'
import { type ChildStart, type ExecutorCall, type Listener, instrument } from './instrument.js'

/** A step of the main frame, as it began. */
interface StepStart {
  readonly go: readonly string[]
  readonly held: readonly string[]
  readonly notes: JsonObject
  readonly step: number
  /** The index of its first call. */
  readonly from: number
}

/** Whether a branch of the main frame is at one of these nodes. */
export const standsAt = ({ go, held }: StepStart, ids: ReadonlySet<string>): boolean =>
  go.some((id) => ids.has(id)) || held.some((id) => ids.has(id))

export interface TraceEntry extends ExecutorCall {
  readonly name: string
  /** What came of the call. Two runs whose calls have the same outcomes take the same route. */
  readonly outcome: string
  readonly stage: StepStart
  /** How many answers had been given. */
  readonly dealt: number
  /** The answer that it received, unless that was a timer's or the cache's. */
  readonly reply?: Reply
}

export interface Reply {
  readonly source: Source
  readonly request: Request
  readonly answer: Answer
  readonly shape: Shape
  /** The outcome that another answer would have had. */
  readonly judge: (answer: Answer) => string
}

export interface TracedRun {
  readonly input: State
  readonly replies: readonly Reply[]
  readonly calls: readonly TraceEntry[]
  /** The child frames: frame n is at index n - 1. */
  readonly childStarts: readonly ChildStart[]
  readonly results: ReadonlyMap<number, Json>
  readonly visits: readonly Visit[]
  readonly end: Simulation
  /** The invariants whose breaking ended it. */
  readonly broken: readonly Invariant[]
  /** It met a bound of the search, and not one of the workflow. */
  readonly cut: boolean
}

export interface Setup {
  readonly input: State
  /** A request without an entry gets its node's last answer again, so that a loop goes on as it went. */
  readonly answers?: ReadonlyMap<Source, Answer>
  /** All the answers that there are, as for `simulate`. None is then made up, and none is recorded as a reply. */
  readonly script?: ReadonlyMap<string, readonly Answer[]>
  /** Asked first, for each request. */
  readonly answerFor?: (request: Request) => Answer | undefined
  /** Ends the run early. */
  readonly until?: (call: TraceEntry, index: number) => boolean
}

function replyTo(asked: ExecutorCall, request: Request, source: Source, wanted: Answer | undefined): Reply | undefined {
  const judge = createAnswerJudge(asked, request)
  const shape = expectedShape(asked.node, request, asked.graph.declared ?? asked.graph.schema)
  const isTaken = (answer: Answer): boolean => asked.node.executor.refuse?.(answer, request) === undefined
  const options = wanted ? [wanted] : [...fittingAnswers(request, shape), ...otherAnswers(asked.node)]
  const answer = (wanted ? undefined : options.find((ok) => isLabelled(judge(ok)))) ?? options.find(isTaken)
  return answer && { source, request, answer, shape, judge }
}

/** The input and the answers on which `simulate` makes some run. */
export type Witness = {
  readonly input: State
  readonly answers: Readonly<Record<string, readonly Answer[]>>
}

export function toWitness({ input, replies }: TracedRun): Witness {
  const script = new Map<string, Answer[]>()
  for (const { request, answer } of replies) addTo(script, request.node, answer)
  return { input, answers: Object.fromEntries(script) }
}

export interface RunBounds {
  readonly maxSteps: number
  /** Asked before each node's work. Once it gives false, the run is cut short. */
  readonly hasTime?: () => boolean
}

const LARGEST_VALUE = 2 ** 20

/** Gives a function that makes traced runs of a program. */
export function createTracer(program: Program, { maxSteps, hasTime }: RunBounds): (setup: Setup) => TracedRun {
  const limits = {
    ...program.limits,
    max_steps: Math.min(program.limits.max_steps, maxSteps),
    max_value_size: Math.min(program.limits.max_value_size, LARGEST_VALUE),
  }
  // Which of these limits are the search's own, being lower than the workflow's.
  const boundsSteps = limits.max_steps < program.limits.max_steps
  const boundsSize = limits.max_value_size < program.limits.max_value_size
  let listener: Listener
  const watched = { ...program, limits, graph: instrument(program.graph, () => listener) }

  return ({ input, answers, script, answerFor, until }) => {
    const calls: TraceEntry[] = []
    const childStarts: ChildStart[] = []
    const visits: Visit[] = []
    const results = new Map<number, Json>()
    const replies = new Map<string, Reply>()
    const askedAt = new Map<string, TraceEntry>()
    const frames = new Map<string | undefined, number>()
    const earlier = new Map<string, Answer[]>()
    const counts = new Map<string, number>()
    let stage: StepStart = { go: program.graph.start, held: [], notes: {}, step: -1, from: 0 }
    let [enough, cut] = [false, false]

    listener = {
      called(made) {
        const reply = made.request && replies.get(made.request.id)
        const name = made.snapshot.prefix + (made.node.name ?? made.node.id)
        const outcome = toOutcomeKey(made, reply?.answer, made.result)
        const call = Object.assign(made, { name, outcome, stage, dealt: replies.size, reply })
        calls.push(call)
        enough ||= until?.(call, calls.length - 1) === true
      },
      entered: (childStart) => void childStarts.push(childStart),
      // Frames advance depth first, so an id that is new is that of the frame entered last.
      findFrame: ({ frameId }) => frames.get(frameId) ?? frames.set(frameId, childStarts.length).get(frameId) ?? 0,
      left: (frame, result) => void results.set(frame, result),
      countVisit(frame, node) {
        const count = (counts.get(`${frame} ${node}`) ?? 0) + 1
        counts.set(`${frame} ${node}`, count)
        return count
      },
      planned({ go, held }, notes) {
        if (go.length > 0) stage = { go, held, notes, step: stage.step + 1, from: calls.length }
      },
      hasSeenEnough() {
        if (hasTime?.() === false) enough = cut = true
        return enough
      },
    }
    function onEvent(event: RunEvent): void {
      const latest = calls.at(-1)
      if (event.type === 'step') visits.push(...event.visits)
      if (event.type === 'ask' && latest) askedAt.set(event.request.id, latest)
      // A value too large for the search may be within the workflow's own limit.
      if (event.type === 'recover' && event.fault.code === 'LIMIT_EXCEEDED') cut ||= boundsSize
    }
    function answer(request: Request): [string, Answer][] {
      const asked = askedAt.get(request.id)
      const before = earlier.get(request.node) ?? []
      const source = answerSource(request.node, before.length)
      const reply =
        asked && replyTo(asked, request, source, answerFor?.(request) ?? answers?.get(source) ?? before.at(-1))
      if (!reply) return []
      before.push(reply.answer)
      earlier.set(request.node, before)
      replies.set(request.id, reply)
      return [[request.id, reply.answer]]
    }

    const rehearsal = rehearse(watched, input, script ?? new Map(), { onEvent })
    let next = rehearsal.next()
    while (!next.done) {
      // A run that is left waiting, well before the bound, is still one that can be replayed.
      const isLong = next.value.steps * 2 > maxSteps && boundsSteps
      cut ||= isLong || replies.size > maxSteps
      next = rehearsal.next(script || enough || cut ? undefined : new Map(next.value.pending.flatMap(answer)))
    }
    const { error } = next.value
    if (error === 'MAX_STEPS') cut ||= (next.value.run?.steps ?? 0) >= maxSteps && boundsSteps
    if (error === 'LIMIT_EXCEEDED') cut ||= boundsSize
    const breaches = error === 'INVARIANT_BROKEN' && !cut ? calls.filter((one) => one.outcome === labelled(BROKEN)) : []
    const broken = breaches.flatMap(({ invariant }) => invariant ?? [])
    return { input, replies: [...replies.values()], calls, childStarts, results, visits, end: next.value, broken, cut }
  }
}
