// A run and its past. Runs are immutable, so going back is only looking at an earlier one.
import * as E from 'fp-ts/lib/Either.js'
import { instantHost } from '../../explore/script.js'
import { createAnswerQueue } from '../../explore/simulate.js'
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
import { keyRequests, NO_REQUESTS, type OpenRequests } from './request-key.js'

/** The run after one step or one delivery of answers, and what happened in it. */
export type Moment = Stepped & OpenRequests

export interface Timeline {
  readonly program: Program
  readonly input: State
  /** The first is the run before any step. */
  readonly moments: readonly Moment[]
  /** The moment that is looked at, and that the run goes on from. */
  readonly cursor: number
  readonly now: Moment
}

export type AnswerScript = ReadonlyMap<string, readonly Answer[]>

export const startTimeline = (program: Program, input: State): E.Either<Fault, Timeline> =>
  E.map((run: Run) => {
    const now = { run, events: [], ...NO_REQUESTS }
    return { program, input, moments: [now], cursor: 0, now }
  })(begin(program, input))

export function goTo(timeline: Timeline, cursor: number): Timeline {
  const now = timeline.moments[cursor]
  return now ? { ...timeline, cursor, now } : timeline
}

export const goToEnd = (timeline: Timeline): Timeline => goTo(timeline, timeline.moments.length - 1)

export const listPast = ({ moments, cursor }: Timeline): Moment[] => moments.slice(0, cursor + 1)

/** Adds a moment after the cursor, and drops those that were there. */
function extend(timeline: Timeline, stepped: Stepped): Timeline {
  const now = { ...stepped, ...keyRequests(timeline.now, stepped.run) }
  return { ...timeline, moments: [...listPast(timeline), now], cursor: timeline.cursor + 1, now }
}

export const listAnswers = (moments: readonly Moment[]): { readonly request: Request; readonly answer: Answer }[] =>
  moments.flatMap(({ events }) => events.filter((event) => event.type === 'answer'))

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

/** Answers the timers and the cache. The cache is rebuilt from the moments up to the cursor. */
function instantAnswers(timeline: Timeline): [string, Answer][] {
  const due = timeline.now.run.pending.filter(isInstant)
  const host = instantHost()
  if (due.some(({ kind }) => kind === 'cache')) for (const { request } of listAnswers(listPast(timeline))) host(request)
  return due.map((request) => [request.id, host(request) ?? { ok: null }])
}

export const canStepForward = ({ now: { run }, moments, cursor }: Timeline): boolean =>
  cursor + 1 < moments.length || run.status === 'running' || run.pending.some(isInstant)

/** Gives a waiting run its next answers, by request id. */
export type Responder = (timeline: Timeline) => [string, Answer][]

/** Gives each node its next entry in the script, as `simulate` does. */
export function createScriptResponder(program: Program, script: AnswerScript): Responder {
  const { deal } = createAnswerQueue(program, script)
  return ({ now }) =>
    [...findAskers(program, now.run)].flatMap(([id, asker]): [string, Answer][] => {
      const entry = deal(asker)
      return entry ? [[id, entry]] : []
    })
}

/**
 * One moment on: the next that is known, else a step, else the timers and the cache, else the responder's answers.
 * Undefined if there is none.
 */
export function stepForward(timeline: Timeline, responder?: Responder): Timeline | undefined {
  const { program, now, moments, cursor } = timeline
  if (cursor + 1 < moments.length) return goTo(timeline, cursor + 1)
  if (now.run.status === 'running') {
    const next = step(program, now.run)
    return E.isRight(next) ? extend(timeline, next.right) : undefined
  }
  const instant = instantAnswers(timeline)
  const answers = instant.length > 0 ? instant : (responder?.(timeline) ?? [])
  const next = answers.length > 0 ? answer(timeline, Object.fromEntries(answers)) : undefined
  return next && E.isRight(next) ? next.right : undefined
}

/** Steps until the run ends or needs an answer that the responder lacks. Only for a run that is known to be short. */
export function playToEnd(timeline: Timeline, responder?: Responder): Timeline {
  let last = timeline
  for (let next: Timeline | undefined = timeline; next; next = stepForward(next, responder)) last = next
  return last
}
