import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import type { RunEvent } from '../../machine/model/event.js'
import type { Request } from '../../machine/model/executor.js'
import { brief } from '../../source/brief.js'
import { type Json, getOwn } from '../../value/json.js'
import { clipped } from '../model/clip.js'
import { isBuiltIn } from '../model/schema.js'
import { isInstant, type Moment, type Timeline } from '../model/timeline.js'
import { counterexample, goTo, reopenRequest } from '../state/session.js'
import { watchedFields } from '../state/inspection.js'
import { Button } from './Button.js'
import { Asked } from './Asked.js'
import { moveFocusByArrows } from './roving-focus.js'

/** How many moments are listed on each side of the cursor, and how many lines of each. */
const REACH = 60
const MOST_LINES = 12

const short = (value: Json): string => brief(clipped(value, 80), 80)

const ASKING = { timer: 'sets a timer', cache: 'uses the cache' }

const describeInstant = ({ kind, payload }: Request): string =>
  kind === 'timer'
    ? `waited ${brief(payload['seconds'] ?? 0)} s (skipped)`
    : `cache ${payload['op'] === 'get' ? 'look-up' : 'filled'}`

const line = (node: string, text: string, look = ''): VNode => (
  <span class={`line ${look}`} title={text}>
    <b>{node}</b> {text}
  </span>
)

const written = (key: string, value: Json): VNode => (
  <span class={`line write ${counterexample.value && watchedFields.value.has(key) ? 'watched' : ''}`}>
    <span class="syntax-key">{key}</span> ← {short(value)}
  </span>
)

function renderEvent(event: RunEvent, told: ReadonlySet<string>): VNode[] {
  switch (event.type) {
    case 'ask':
      return [line(event.request.node, getOwn(ASKING, event.request.kind) ?? 'asks')]
    case 'answer': {
      const { request, answer } = event
      if (isInstant(request)) return [line(request.node, describeInstant(request))]
      return [
        'ok' in answer
          ? line(request.node, `got ${short(answer.ok)}`)
          : line(request.node, `failed: ${answer.fail}`, 'error'),
      ]
    }
    case 'recover':
      return [line(event.node, `recovers from ${event.fault.code}: ${event.fault.message}`)]
    case 'step':
      return event.visits.flatMap(({ node, label, caught, writes }) => {
        const exit = caught ? 'on_error' : label === 'default' ? undefined : label
        const silent = node === null || (exit === undefined && told.has(node))
        const own = new Set(node?.split('/').slice(-1))
        const shown = writes.filter(({ key }) => !isBuiltIn(key, own)).slice(0, MOST_LINES)
        return [
          ...(silent ? [] : [line(node, exit === undefined ? 'done' : `→ ${exit}`)]),
          ...shown.map(({ key, value }) => written(key, value)),
        ]
      })
  }
}

function Lines({ moment: { events, run }, index }: { readonly moment: Moment; readonly index: number }): VNode {
  const told = new Set(events.flatMap((event) => (event.type === 'answer' ? event.request.node : [])))
  const happened = useMemo(
    () => events.slice(0, MOST_LINES + 1).flatMap((event) => renderEvent(event, told)),
    [events, counterexample.value],
  )
  const lines = run.fault ? [...happened, line(run.fault.node ?? 'The run', run.fault.code, 'error')] : happened
  if (lines.length === 0) return index === 0 ? line('Start', '') : line('', 'the run moves on')
  return <>{lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), line('', '…')] : lines}</>
}

/** `scrollIntoView` would also scroll the page, where that is taller than the window. */
function scrollPaneTo(pane: Element, item: Element): void {
  const [outer, inner] = [pane.getBoundingClientRect(), item.getBoundingClientRect()]
  pane.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom + 6 - outer.bottom))
}

/** Each moment of the run. Choosing one goes back, or forward, to it. */
export function History({
  timeline: { moments, cursor },
  onRewind,
}: {
  timeline: Timeline
  onRewind: () => void
}): VNode {
  const list = useRef<HTMLOListElement>(null)
  useLayoutEffect(() => {
    const [pane, item] = [list.current?.parentElement, list.current?.querySelector('[aria-current]')]
    if (!pane || !item) return undefined
    // The pane shrinks when a request's form appears beneath it.
    const observer = new ResizeObserver(() => scrollPaneTo(pane, item))
    observer.observe(pane)
    return () => observer.disconnect()
  }, [cursor, moments])
  const first = Math.max(0, cursor - REACH)
  return (
    <ol class="history" aria-label="Steps" ref={list} onKeyDown={moveFocusByArrows('.moment')}>
      {first > 0 && (
        <li class="more">
          <Button look="quiet" onClick={() => goTo(0)}>
            Go to the start
          </Button>
          <Button look="quiet" onClick={() => goTo(first - 1)}>
            Earlier steps
          </Button>
        </li>
      )}
      {moments.slice(first, cursor + REACH).map((moment, offset) => {
        const index = first + offset
        const answered = moment.events.flatMap((event) =>
          event.type === 'answer' && !isInstant(event.request) ? event.request : [],
        )
        const isNew = moment.run.steps !== moments[index - 1]?.run.steps
        return (
          <li key={index} class={index > cursor ? 'future' : ''} aria-current={index === cursor ? 'step' : undefined}>
            <button type="button" class="moment" tabIndex={index === cursor ? 0 : -1} onClick={() => goTo(index)}>
              <span class={isNew ? 'number' : 'dot'}>{isNew && moment.run.steps}</span>
              <span class="lines">
                <Lines moment={moment} index={index} />
              </span>
            </button>
            {index === cursor && answered.length > 0 && (
              <div class="detail">
                {answered.slice(0, 3).map((request) => (
                  <Asked key={request.id} request={request} />
                ))}
                <Button icon="undo" onClick={() => (reopenRequest(index - 1, answered[0]?.id), onRewind())}>
                  Answer differently
                </Button>
              </div>
            )}
          </li>
        )
      })}
      {moments.length > cursor + REACH && (
        <li class="more">
          <Button look="quiet" onClick={() => goTo(cursor + REACH)}>
            Later steps
          </Button>
          <Button look="quiet" onClick={() => goTo(moments.length - 1)}>
            Go to the end
          </Button>
        </li>
      )}
    </ol>
  )
}
