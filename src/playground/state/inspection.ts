// What the panes show of the moment that is looked at: its state, and the values that matter to an invariant.
import { computed } from '@preact/signals'
import * as E from 'fp-ts/lib/Either.js'
import type { State } from '../../state/field.js'
import { listLiveFrames } from '../model/highlights.js'
import { findBreach, listReadFields } from '../model/invariants.js'
import type { DrawnNode } from '../model/outline.js'
import { counterexample, timeline, typedInput } from './session.js'
import { analysis } from './workspace.js'

/** The state that previews are rendered on: the run's, or else the one that a run would begin with. */
export const currentState = computed((): State => {
  if (timeline.value) return timeline.value.now.run.state
  const input = E.isRight(typedInput.value) ? typedInput.value.right : {}
  const prepared = analysis.value.outline?.graph.prepare(input)
  return prepared && E.isRight(prepared) ? prepared.right : input
})

export const breach = computed(() => timeline.value && findBreach(timeline.value))

/** The fields to mark: those that the counterexample's invariant reads, or that a broken one did. */
export const watchedFields = computed((): ReadonlySet<string> => {
  const listed = counterexample.value
  return breach.value?.fields ?? new Set(listed?.prefix === '' ? listReadFields(listed.invariant) : [])
})

/** What a node would read now. A node of a child workflow has a state only while the child is under way. */
export function findNodeState({ prefix }: DrawnNode): State | undefined {
  if (prefix === '') return currentState.value
  for (const frame of timeline.value ? listLiveFrames(timeline.value) : [])
    if (frame.prefix === prefix) return frame.state
  return undefined
}
