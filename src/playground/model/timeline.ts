// A run and its past. Runs are immutable, so going back is only looking at an earlier one.
import * as E from 'fp-ts/lib/Either.js'
import { instantHost } from '../../explore/script.js'
import { dealerOf } from '../../explore/simulate.js'
import { advance } from '../../machine/advance.js'
import { acceptAnswers, findAskers } from '../../machine/answers.js'
import type { RunEvent } from '../../machine/model/event.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Program } from '../../machine/model/graph.js'
import { type Answers, begin, step, type Stepped } from '../../machine/operations.js'
import type { Run } from '../../machine/model/run.js'
import { isExternal } from '../../nodes/is-external.js'
import type { State } from '../../state/field.js'
import type { Fault } from '../../value/fault.js'
import { addTo } from '../../value/lists.js'

/** The run after one step or one delivery of answers, and what happened in it. */
export type Moment = Stepped

export interface Timeline {
  readonly program: Program
  readonly input: State
  /** From the run that has taken no step. */
  readonly moments: readonly Moment[]
  /** The moment that is looked at, and that the run goes on from. */
  readonly cursor: number
  readonly now: Moment
}

export type AnswerScript = ReadonlyMap<string, readonly Answer[]>

export const startTimeline = (program: Program, input: State): E.Either<Fault, Timeline> =>
  E.map((run: Run) => {
    const now = { run, events: [] }
    return { program, input, moments: [now], cursor: 0, now }
  })(begin(program, input))

export function goTo(timeline: Timeline, cursor: number): Timeline {
  const now = timeline.moments[cursor]
  return now ? { ...timeline, cursor, now } : timeline
}

export const listPast = ({ moments, cursor }: Timeline): Moment[] => moments.slice(0, cursor + 1)

/** What came after the cursor is dropped. */
function extend(timeline: Timeline, now: Moment): Timeline {
  return { ...timeline, moments: [...listPast(timeline), now], cursor: timeline.cursor + 1, now }
}

export const listAnswers = (moments: readonly Moment[]): { readonly request: Request; readonly answer: Answer }[] =>
  moments.flatMap(({ events }) => events.filter((event) => event.type === 'answer'))

/** The answers so far, by the id of their request. */
export const answersById = (timeline: Timeline): Map<string, Answer> =>
  new Map(listAnswers(listPast(timeline)).map(({ request, answer }) => [request.id, answer]))

/** Delivers answers and begins no step, so that a moment shows what they alone changed. */
export function answer(timeline: Timeline, given: Answers): E.Either<Fault, Timeline> {
  const { program, now } = timeline
  const answers = acceptAnswers(program, now.run, given)
  if (E.isLeft(answers)) return answers
  const events: RunEvent[] = []
  const run = advance(program, now.run, { answers: answers.right, fuel: 0, onEvent: (event) => events.push(event) })
  return E.right(extend(timeline, { run, events }))
}

/** Timers and the cache, which need no one to answer them. */
export const isInstant = ({ kind }: Request): boolean => !isExternal(kind)

/** The cache holds only what was put in it before the cursor. */
function instantAnswers(timeline: Timeline): [string, Answer][] {
  const due = timeline.now.run.pending.filter(isInstant)
  const host = instantHost()
  if (due.some(({ kind }) => kind === 'cache')) for (const { request } of listAnswers(listPast(timeline))) host(request)
  return due.map((request) => [request.id, host(request) ?? { ok: null }])
}

export const canStepForward = ({ now: { run } }: Timeline): boolean =>
  run.status === 'running' || run.pending.some(isInstant)

/** Gives a waiting run its next answers, by request id. */
export type Responder = (timeline: Timeline) => [string, Answer][]

/** Hands out a script's entries in rounds, as a case does. */
export function createScriptResponder(program: Program, script: AnswerScript): Responder {
  const { deal } = dealerOf(program, script)
  return ({ now }) =>
    [...findAskers(program, now.run)].flatMap(([id, asker]): [string, Answer][] => {
      const entry = deal(asker)
      return entry ? [[id, entry]] : []
    })
}

/** The answers so far, by node, in the order in which they were asked for. */
export function answersByNode(timeline: Timeline): AnswerScript {
  const given = answersById(timeline)
  const script = new Map<string, Answer[]>()
  for (const { request } of listPast(timeline).flatMap(({ events }) =>
    events.filter((event) => event.type === 'ask'),
  )) {
    const entry = isInstant(request) ? undefined : given.get(request.id)
    if (entry) addTo(script, request.node, entry)
  }
  return script
}

/** One moment on: a step, else the timers and the cache, else the responder's answers. Undefined if there is none. */
export function stepForward(timeline: Timeline, responder?: Responder): Timeline | undefined {
  const { program, now, moments, cursor } = timeline
  if (now.run.status === 'running') {
    // A step depends on nothing but the run, so one that was taken before is only shown again.
    const known = moments[cursor + 1]
    if (known && listAnswers([known]).length === 0) return goTo(timeline, cursor + 1)
    const next = step(program, now.run)
    return E.isRight(next) ? extend(timeline, next.right) : undefined
  }
  const instant = instantAnswers(timeline)
  const answers = instant.length > 0 ? instant : (responder?.(timeline) ?? [])
  const next = answers.length > 0 ? answer(timeline, Object.fromEntries(answers)) : undefined
  return next && E.isRight(next) ? next.right : undefined
}

/** What to offer as the answer to each pending request: what it got before going back, else the script's entry. */
export function suggestions(timeline: Timeline, script: AnswerScript): Map<string, Answer> {
  const counts = new Map<string, number>()
  const offered = new Map<string, Answer>()
  const answered = listAnswers(listPast(timeline)).map(({ request }) => request)
  for (const { id, node } of [...answered, ...timeline.now.run.pending].filter((request) => !isInstant(request))) {
    const count = counts.get(node) ?? 0
    counts.set(node, count + 1)
    const entry = script.get(node)?.[count]
    if (entry) offered.set(id, entry)
  }
  for (const { request, answer } of listAnswers(timeline.moments.slice(timeline.cursor + 1)))
    offered.set(request.id, answer)
  return offered
}
