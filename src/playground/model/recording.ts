// The answers of a run, each under the key of its request, so that another run can be given them.
import * as E from 'fp-ts/lib/Either.js'
import { acceptAnswer, findAskers } from '../../machine/answers.js'
import type { Answer } from '../../machine/model/executor.js'
import type { Fault } from '../../value/fault.js'
import { areOfOneVisit, type KeyedRequest } from './request-key.js'
import { listAnswers, listPast, type Responder, type Timeline } from './timeline.js'

export interface Recorded extends KeyedRequest {
  readonly answer: Answer
}

export type Recording = ReadonlyMap<string, Recorded>

/** All the answers, also those after the moment that is looked at. */
export function recordAnswers({ moments }: Timeline): Recording {
  const recording = new Map<string, Recorded>()
  moments.forEach((moment, index) => {
    for (const { request, answer } of listAnswers([moment])) {
      const keyed = moments[index - 1]?.open.get(request.id)
      if (keyed) recording.set(keyed.key, { ...keyed, answer })
    }
  })
  return recording
}

/** Answers a request only if the same one was answered, about the same subject, and the node still takes the answer. */
export const createReplayResponder =
  (recording: Recording): Responder =>
  ({ program, now }) =>
    [...findAskers(program, now.run)].flatMap(([id, asker]): [string, Answer][] => {
      const keyed = now.open.get(id)
      const recorded = keyed && recording.get(keyed.key)
      if (!recorded || recorded.subject !== keyed.subject) return []
      return E.isRight(acceptAnswer(program, asker, recorded.answer)) ? [[id, recorded.answer]] : []
    })

export interface FailedAttempt extends Recorded {
  readonly fault: Fault
}

/** For a request that is a retry: the answer to the attempt before it, and the fault that this led to. */
export function findFailedAttempt(timeline: Timeline, { request }: KeyedRequest): FailedAttempt | undefined {
  const isSameVisit = (id: string): boolean => areOfOneVisit(id, request.id)
  const past = listPast(timeline)
  const at = past.findLastIndex((moment, index) =>
    listAnswers([moment]).some(({ request: { id } }) => isSameVisit(id) && past[index - 1]?.open.has(id)),
  )
  const events = past[at]?.events ?? []
  const answered = events.findLastIndex((event) => event.type === 'answer' && isSameVisit(event.request.id))
  const given = events[answered]
  if (given?.type !== 'answer') return undefined
  const keyed = past[at - 1]?.open.get(given.request.id)
  const recovery = events.slice(answered).find((event) => event.type === 'recover' && event.node === request.node)
  return keyed && recovery?.type === 'recover' ? { ...keyed, answer: given.answer, fault: recovery.fault } : undefined
}
