// The run on the page, and the loop that advances it in slices, so that the page stays responsive.
import { batch, computed, effect, signal } from '@preact/signals'
import * as E from 'fp-ts/lib/Either.js'
import type { Script } from '../../explore/script.js'
import type { Answer } from '../../machine/model/executor.js'
import type { State } from '../../state/field.js'
import { equal } from '../../value/equality.js'
import type { InvariantVerdict } from '../../verify/verify.js'
import type { Analysis } from '../model/analysis.js'
import type { ListedInvariant } from '../model/invariants.js'
import * as T from '../model/timeline.js'
import { parseInput } from '../model/parse-form.js'
import { createReplayResponder, recordAnswers } from '../model/recording.js'
import { clearAnswers, readScript, rememberAnswers } from './answers.js'
import { entries } from './library.js'
import { analysis, draft, key, refresh } from './workspace.js'

// Limits on one press of Run, so that an endless workflow pauses.
const MOST_MOMENTS = 1000
const MOST_SLICES = 200
const SLICE_MS = 30

export const timeline = signal<T.Timeline | undefined>(undefined)
/** The analysis that the run began from. The run keeps that program, whatever is edited meanwhile. */
export const origin = signal<Analysis | undefined>(undefined)
/** The id of the request whose form is shown. Once it is answered, its retry takes its place, or else the first. */
export const chosenRequest = signal<string | undefined>(undefined)
/** The invariant to which the run is a counterexample, for as long as it has the solver's answers. */
export const counterexample = signal<ListedInvariant | undefined>(undefined)
/** Why no run began. */
export const refusal = signal('')
export const driving = signal<'idle' | 'busy' | 'resting'>('idle')

const message = computed(() => draft.value.message)
const inputText = computed(() => draft.value.input)
export const typedInput = computed(() => parseInput(message.value, inputText.value, analysis.value.options.dialect))

let timer: ReturnType<typeof setTimeout> | undefined
/** After an answer, the run goes on only if Run, not Step, was pressed last. */
let stepping = false
let responder: T.Responder | undefined

export function pause(): void {
  clearTimeout(timer)
  driving.value = 'idle'
}

function drive(left = MOST_MOMENTS, slices = MOST_SLICES): void {
  pause()
  const until = performance.now() + SLICE_MS
  let [current, ended] = [timeline.value, false]
  for (; current && !ended && left > 0 && performance.now() < until; left--) {
    const next: T.Timeline | undefined = T.stepForward(current, responder)
    ended = !next
    current = next ?? current
  }
  batch(() => {
    timeline.value = current
    driving.value = ended || !current ? 'idle' : left > 0 && slices > 1 ? 'busy' : 'resting'
  })
  if (driving.value === 'busy') timer = setTimeout(() => drive(left, slices - 1))
}

function stop(): void {
  pause()
  responder = undefined
  timeline.value = undefined
  chosenRequest.value = undefined
  counterexample.value = undefined
  refusal.value = ''
}

export function reset(): void {
  stop()
  clearAnswers()
}

// Reading the key makes this run whenever another workflow is opened.
effect(() => {
  if (key.value) stop()
})

/** Without `given`, the input is the one that was typed. */
function begin(given?: State): boolean {
  refresh()
  const input = given ? E.right(given) : typedInput.value
  const { program } = analysis.value
  const made = program && E.isRight(input) ? T.startTimeline(program, input.right) : undefined
  if (E.isLeft(input)) refusal.value = input.left
  else if (!made) refusal.value = 'The workflow has errors, so it cannot run. They are listed under Findings.'
  else if (E.isLeft(made)) refusal.value = `${made.left.code}: ${made.left.message}`
  else {
    stop()
    origin.value = analysis.value
    timeline.value = made.right
    return true
  }
  return false
}

export function run(): void {
  stepping = false
  if (timeline.value ?? begin()) drive()
}

export function stepOnce(): void {
  stepping = true
  pause()
  if (timeline.value ?? begin())
    timeline.value = timeline.value && (T.stepForward(timeline.value, responder) ?? timeline.value)
}

/** Begins a new run, which a script answers for as long as it lasts. False if the run was refused. */
function beginScripted(script: Script, input?: State): boolean {
  if (!begin(input) || !timeline.value) return false
  clearAnswers()
  responder = T.createScriptResponder(timeline.value.program, readScript(script))
  return true
}

export function playExample(): void {
  if (beginScripted(entries.get(key.value)?.example?.answers ?? {})) run()
}

export function playRoute(input: State, answers: Script): void {
  if (beginScripted(answers, input)) run()
}

/** Makes the whole run, and shows its first moment: Step then goes through it. */
export function playCounterexample(listed: ListedInvariant, { input = {}, answers = {} }: InvariantVerdict): void {
  batch(() => {
    if (!beginScripted(answers, input) || !timeline.value) return
    stepping = true
    timeline.value = T.goTo(T.playToEnd(timeline.value, responder), 0)
    counterexample.value = listed
  })
}

/** Runs the edited workflow on the same input. Each request that the old run had too gets the answer that it got there. */
export function playAgain(): void {
  const old = timeline.value
  if (!old || !begin(old.input)) return
  rememberAnswers(old)
  responder = createReplayResponder(recordAnswers(old))
  run()
}

export function goTo(cursor: number): void {
  pause()
  timeline.value = timeline.value && T.goTo(timeline.value, cursor)
}

export function reopenRequest(cursor: number, id: string | undefined): void {
  goTo(cursor)
  chosenRequest.value = id
}

/** Gives the reason if the answer is refused. */
export function submitAnswer(id: string, answer: Answer): string | undefined {
  const old = timeline.value
  if (!old) return undefined
  // The same answer as before keeps all that followed it.
  const known = T.listAnswers(old.moments.slice(old.cursor + 1, old.cursor + 2))
  if (known.length === 1 && known[0]?.request.id === id && equal(known[0].answer, answer))
    return void goTo(old.cursor + 1)
  const next = T.answer(old, { [id]: answer })
  if (E.isLeft(next)) return next.left.message
  if (old.cursor + 1 < old.moments.length) rememberAnswers(old)
  // What follows depends on this answer, so it is for the user to answer too.
  responder = undefined
  counterexample.value = undefined
  timeline.value = next.right
  if (!stepping) drive()
  return undefined
}
