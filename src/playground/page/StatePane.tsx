import type { VNode } from 'preact'
import { counted } from '../../source/brief.js'
import { shownState } from '../../explore/simulate.js'
import { diffStates } from '../model/changes.js'
import { currentState, timeline } from '../state/session.js'
import { Members } from './Members.js'

/** The state at the moment that is looked at, with what that moment changed on top. */
export function StatePane(): VNode {
  const state = currentState.value
  const earlier = timeline.value?.moments[timeline.value.cursor - 1]?.run.state ?? state
  const changed = new Map(diffStates(earlier, state).map(({ key, before }) => [key, before]))
  const all = Object.entries(shownState(state))
  const fresh = all.filter(([key]) => changed.has(key))
  const entries = [...fresh, ...all.filter(([key]) => !changed.has(key))]
  return (
    <section class="pane state" aria-label="State">
      <div class="bar">
        <h2>State</h2>
        <span class="hint">
          {!timeline.value ? 'before the run' : fresh.length > 0 && `${counted(fresh.length, 'field')} just changed`}
        </span>
      </div>
      <div class="body" tabIndex={0} role="group" aria-label="Fields">
        {entries.length > 0 ? (
          <Members entries={entries} changed={changed} />
        ) : (
          <p class="empty">The state is empty.</p>
        )}
      </div>
    </section>
  )
}
