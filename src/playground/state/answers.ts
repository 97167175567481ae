// What the answer forms hold. It is kept by the request's key, so it outlasts going back, a failure and Run again.
import { computed, effect, signal } from '@preact/signals'
import * as E from 'fp-ts/lib/Either.js'
import { decodeScript, type Script } from '../../explore/script.js'
import { analyse } from '../model/analysis.js'
import { type AnswerForm, fillForm } from '../model/parse-form.js'
import { findFailedAttempt, recordAnswers, type Recording } from '../model/recording.js'
import type { KeyedRequest } from '../model/request-key.js'
import { type AnswerScript, createScriptResponder, playToEnd, startTimeline, type Timeline } from '../model/timeline.js'
import { entries } from './library.js'
import { key } from './workspace.js'

export const readScript = (script: Script): AnswerScript =>
  E.getOrElse((): AnswerScript => new Map())(decodeScript(script))

/** The answers that the open example comes with, found by playing it as it was written. */
export const exampleAnswers = computed((): Recording => {
  const entry = entries.get(key.value)
  const program = entry?.example && analyse(entry.draft).program
  const started = program && startTimeline(program, entry.example.input)
  if (!started || E.isLeft(started)) return new Map()
  return recordAnswers(playToEnd(started.right, createScriptResponder(program, readScript(entry.example.answers))))
})

const typed = signal<ReadonlyMap<string, AnswerForm>>(new Map())
/** The answers that were given since the last new run, also those that a different answer has replaced. */
const earlier = signal<Recording>(new Map())

export function clearAnswers(): void {
  typed.value = new Map()
  earlier.value = new Map()
}

// Reading the key makes this run whenever another workflow is opened.
effect(() => {
  if (key.value) clearAnswers()
})

export const rememberAnswers = (timeline: Timeline): void =>
  void (earlier.value = new Map([...earlier.value, ...recordAnswers(timeline)]))

export const writeForm = ({ key }: KeyedRequest, form: AnswerForm): void =>
  void (typed.value = new Map([...typed.value, [key, form]]))

export interface FormContents {
  readonly form: AnswerForm
  /** Where its text came from. `changed` is an earlier answer to a request that is no longer the same. */
  readonly origin: 'typed' | 'earlier' | 'changed' | 'example' | 'blank'
}

export function readForm(timeline: Timeline, keyed: KeyedRequest): FormContents {
  const { key, request, subject } = keyed
  const own = typed.value.get(key)
  if (own) return { form: own, origin: 'typed' }
  const given = recordAnswers(timeline).get(key) ?? earlier.value.get(key)
  if (given) return { form: fillForm(request, given.answer), origin: given.subject === subject ? 'earlier' : 'changed' }
  // What was typed for an attempt that failed on it comes back, to be mended.
  const attempt = findFailedAttempt(timeline, keyed)
  const rejected = attempt && 'ok' in attempt.answer ? typed.value.get(attempt.key) : undefined
  if (rejected) return { form: rejected, origin: 'typed' }
  const example = exampleAnswers.value.get(key)
  return { form: fillForm(request, example?.answer), origin: example ? 'example' : 'blank' }
}
