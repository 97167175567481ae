import type { VNode } from 'preact'
import { areOfOneVisit, type KeyedRequest } from '../model/request-key.js'
import type { Timeline } from '../model/timeline.js'
import { chosenRequest, driving, reset } from '../state/session.js'
import { breach } from '../state/inspection.js'
import { Button } from './Button.js'
import { Members } from './Members.js'
import { RequestCard } from './RequestCard.js'
import { moveFocusByArrows } from './roving-focus.js'
import { ValueView } from './ValueView.js'

const MOST_LISTED = 50

/** One form is shown at a time, so that many requests leave room for the steps. */
function RequestPicker({ open, chosen }: { open: readonly KeyedRequest[]; chosen: KeyedRequest }): VNode {
  return (
    <div class="open-requests" role="group" aria-label="Open requests" onKeyDown={moveFocusByArrows('button')}>
      <span class="caption">{open.length} open</span>
      {open.slice(0, MOST_LISTED).map(({ request: { id, node }, indexes }) => (
        <button
          key={id}
          type="button"
          class="chip"
          aria-pressed={id === chosen.request.id}
          tabIndex={id === chosen.request.id ? 0 : -1}
          onClick={() => (chosenRequest.value = id)}
        >
          {node.slice(node.lastIndexOf('/') + 1)}
          {node.includes('/') && ` ${indexes.map((index) => index + 1).join('.')}`}
        </button>
      ))}
    </div>
  )
}

interface Props {
  readonly timeline: Timeline
  readonly onAnswered: () => void
}

/** Where the run stands: its open requests, its fault or its reply. */
export function Outcome({ timeline, onAnswered }: Props): VNode | null {
  const { run, open } = timeline.now
  const { status, fault, state } = run
  const requests = [...open.values()]
  const chosen = requests.find(({ request }) => areOfOneVisit(request.id, chosenRequest.value ?? '')) ?? requests[0]
  const reply = status === 'done' ? state['reply'] : undefined
  if (driving.value === 'busy') return null
  return (
    <div class="outcome">
      {chosen && requests.length > 1 && <RequestPicker open={requests} chosen={chosen} />}
      {chosen && <RequestCard key={chosen.key} timeline={timeline} keyed={chosen} onAnswered={onAnswered} />}
      {driving.value === 'resting' && (
        <p class="callout">Paused after a long stretch, in case the run is endless. Press Run to go on.</p>
      )}
      {fault && (
        <div class="callout error">
          <b>{fault.code}</b>
          <p>{fault.message}</p>
          {breach.value && (
            <Members entries={[...breach.value.values]} marked={{ keys: breach.value.values, as: 'breaking' }} />
          )}
          {breach.value?.isUncommitted && (
            <p class="hint">The step that would have left these values was not committed.</p>
          )}
        </div>
      )}
      {reply !== undefined && (
        <p class="callout done">
          <b>Reply</b>
          <ValueView value={reply} prose />
        </p>
      )}
      {(status === 'done' || status === 'failed') && (
        <Button icon="reset" onClick={() => (reset(), onAnswered())}>
          Start over
        </Button>
      )}
    </div>
  )
}
