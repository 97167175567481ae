import type { VNode } from 'preact'
import { shownState } from '../../explore/simulate.js'
import { counted } from '../../source/brief.js'
import { getOwn } from '../../value/json.js'
import { diffStates } from '../model/changes.js'
import { isBuiltIn } from '../model/schema.js'
import { timeline } from '../state/session.js'
import { breach, currentState, watchedFields } from '../state/inspection.js'
import { Members } from './Members.js'

/** The state at the moment that is looked at. The fields that an invariant reads come first, then those just changed. */
export function StatePane(): VNode {
  const state = currentState.value
  const earlier = timeline.value?.moments[timeline.value.cursor - 1]?.run.state ?? state
  const changed = new Map(diffStates(earlier, state).map(({ key, before }) => [key, before]))
  const nodes = timeline.value?.program.graph.nodes ?? new Set()
  const all = Object.entries(shownState(state))
  const builtIn = all.filter(([key]) => isBuiltIn(key, nodes))
  const own = all.filter(([key]) => !isBuiltIn(key, nodes))
  const fresh = own.filter(([key]) => changed.has(key))
  const watched = watchedFields.value
  const marked = { keys: watched, as: breach.value && !breach.value.isUncommitted ? 'breaking' : 'watched' } as const
  const entries = [
    ...[...watched].map((key) => [key, getOwn(state, key)] as const),
    ...[...fresh, ...own.filter(([key]) => !changed.has(key))].filter(([key]) => !watched.has(key)),
  ]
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
          <Members entries={entries} changed={changed} marked={marked} />
        ) : (
          <p class="empty">No field is set.</p>
        )}
        {builtIn.length > 0 && (
          <details>
            <summary>Kept by stepfold</summary>
            <Members entries={builtIn} changed={changed} />
          </details>
        )}
      </div>
    </section>
  )
}
