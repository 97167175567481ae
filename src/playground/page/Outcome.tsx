import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import { isInstant, suggestions, type Timeline } from '../model/timeline.js'
import { driving, reset, sample } from '../state/session.js'
import { Button } from './Button.js'
import { RequestCard } from './RequestCard.js'
import { ValueView } from './ValueView.js'

const MOST_CARDS = 10

/** Where the run stands: its open requests, its fault or its reply. */
export function Outcome({
  timeline,
  onAnswered,
}: {
  readonly timeline: Timeline
  readonly onAnswered: () => void
}): VNode | null {
  const { status, pending, fault, state } = timeline.now.run
  const offered = useMemo(() => suggestions(timeline, sample.value), [timeline])
  const requests = pending.filter((request) => !isInstant(request))
  const reply = status === 'done' ? state['reply'] : undefined
  if (driving.value === 'busy') return null
  return (
    <div class="outcome">
      {requests.slice(0, MOST_CARDS).map((request) => (
        <RequestCard key={request.id} request={request} offered={offered.get(request.id)} onAnswered={onAnswered} />
      ))}
      {requests.length > MOST_CARDS && (
        <p class="hint">{requests.length - MOST_CARDS} more requests wait behind these.</p>
      )}
      {driving.value === 'resting' && (
        <p class="callout">Paused after a long stretch, in case the run is endless. Press Run to go on.</p>
      )}
      {fault && (
        <p class="callout error">
          <b>{fault.code}</b>
          {fault.message}
        </p>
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
      <datalist id="codes">
        <option value="TIMEOUT" />
      </datalist>
    </div>
  )
}
