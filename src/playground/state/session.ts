// The run on the page, and the driver that takes it on without holding up the browser.
import { batch, computed, effect, signal } from '@preact/signals'
import * as E from 'fp-ts/lib/Either.js'
import { admitScript, type Script } from '../../explore/script.js'
import type { Answer } from '../../machine/model/executor.js'
import type { State } from '../../state/field.js'
import type { Analysis } from '../model/analysis.js'
import { listLiveFrames } from '../model/highlights.js'
import type { DrawnNode } from '../model/outline.js'
import * as T from '../model/timeline.js'
import { parseInput } from '../model/parse-form.js'
import { analysis, draft, entries, key, refresh } from './workspace.js'

// A press of Run takes so many moments, or slices of time, at most, so that an endless workflow comes to rest.
const MOST_MOMENTS = 1000
const MOST_SLICES = 200
const SLICE_MS = 30

export const timeline = signal<T.Timeline | undefined>(undefined)
/** What the run began from: it goes on with that, whatever is edited meanwhile. */
export const origin = signal<Analysis | undefined>(undefined)
/** Why no run began. */
export const refusal = signal('')
export const driving = signal<'idle' | 'busy' | 'resting'>('idle')

const admitted = (script: Script): T.AnswerScript => E.getOrElse((): T.AnswerScript => new Map())(admitScript(script))

/** The example's own answers. */
export const sample = computed(() => admitted(entries.get(key.value)?.example?.answers ?? {}))

export const typedInput = computed(() => parseInput(draft.value.message, draft.value.input))

/** The state that previews are rendered on: the run's, or else the one that a run would begin with. */
export const currentState = computed((): State => {
  if (timeline.value) return timeline.value.now.run.state
  const input = E.isRight(typedInput.value) ? typedInput.value.right : {}
  const prepared = analysis.value.outline?.graph.prepare(input)
  return prepared && E.isRight(prepared) ? prepared.right : input
})

/** What a node would read now. A node of a child workflow has a state only while the child is under way. */
export function findNodeState({ prefix }: DrawnNode): State | undefined {
  if (prefix === '') return currentState.value
  for (const frame of timeline.value ? listLiveFrames(timeline.value) : [])
    if (frame.prefix === prefix) return frame.state
  return undefined
}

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

export function reset(): void {
  pause()
  responder = undefined
  timeline.value = undefined
  refusal.value = ''
}

// Reading the key makes this run whenever another workflow is opened.
effect(() => {
  if (key.value) reset()
})

function begin(input: E.Either<string, State>): boolean {
  refresh()
  const { program } = analysis.value
  const made = program && E.isRight(input) ? T.startTimeline(program, input.right) : undefined
  if (E.isLeft(input)) refusal.value = input.left
  else if (!made) refusal.value = 'The workflow has errors, so it cannot run. They are listed under Findings.'
  else if (E.isLeft(made)) refusal.value = `${made.left.code}: ${made.left.message}`
  else {
    reset()
    origin.value = analysis.value
    timeline.value = made.right
    return true
  }
  return false
}

export function run(): void {
  stepping = false
  if (timeline.value ?? begin(typedInput.value)) drive()
}

export function stepOnce(): void {
  stepping = true
  pause()
  if (timeline.value ?? begin(typedInput.value))
    timeline.value = timeline.value && (T.stepForward(timeline.value) ?? timeline.value)
}

/** Begins a new run, and answers it from a script for as long as that lasts. */
export function play(input: E.Either<string, State>, script: T.AnswerScript): void {
  if (!begin(input) || !timeline.value) return
  responder = T.createScriptResponder(timeline.value.program, script)
  run()
}

export const playRoute = (input: State, answers: Script): void => play(E.right(input), admitted(answers))

/** Runs the edited workflow with the input and the answers that the old one had. */
export function playAgain(): void {
  if (timeline.value) play(E.right(timeline.value.input), T.answersByNode(timeline.value))
}

export function goTo(cursor: number): void {
  pause()
  responder = undefined
  timeline.value = timeline.value && T.goTo(timeline.value, cursor)
}

/** Gives the reason if the answer is refused. */
export function submitAnswer(id: string, answer: Answer): string | undefined {
  const next = timeline.value && T.answer(timeline.value, { [id]: answer })
  if (!next || E.isLeft(next)) return next?.left.message
  responder = undefined
  timeline.value = next.right
  if (!stepping) drive()
  return undefined
}
