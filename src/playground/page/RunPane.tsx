import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { buildCase } from '../model/case.js'
import { stripExtension } from '../model/draft.js'
import { canStepForward, goToEnd, type Timeline } from '../model/timeline.js'
import * as session from '../state/session.js'
import { analysis, draft, notice } from '../state/workspace.js'
import { Button } from './Button.js'
import { History } from './History.js'
import { Outcome } from './Outcome.js'
import { StartForm } from './StartForm.js'
import { download } from './files.js'

function saveCase(timeline: Timeline): void {
  const { source, options } = session.origin.value ?? analysis.value
  const stem = stripExtension(draft.value.name)
  const { text, faithful } = buildCase(stem, timeline, source?.value, options.workflows)
  download(`${stem}.cases.jsonl`, text)
  notice.value = faithful
    ? `Saved. Run it with: stepfold test ${stem}.cases.jsonl`
    : 'Saved, but the case differs from this run: a case gives each node its answers in order, and all at once.'
}

function Controls({ timeline }: { readonly timeline: Timeline | undefined }): VNode {
  const stuck = timeline !== undefined && !canStepForward(timeline)
  const busy = session.driving.value === 'busy'
  const status = timeline?.now.run.status
  return (
    <div class="bar controls">
      <Button
        icon={busy ? 'pause' : 'play'}
        look="primary"
        disabled={stuck && !busy}
        onClick={busy ? session.pause : session.run}
      >
        {busy ? 'Pause' : 'Run'}
      </Button>
      <Button icon="step" repeats disabled={stuck} onClick={session.stepOnce}>
        Step
      </Button>
      <Button
        icon="back"
        label="Step back"
        repeats
        disabled={!timeline?.cursor}
        onClick={() => session.goTo((timeline?.cursor ?? 0) - 1)}
      />
      <Button icon="reset" label="New run" disabled={!timeline} onClick={session.reset} />
      {timeline && (
        <Button
          label="Save case: the run as a test"
          disabled={canStepForward(goToEnd(timeline))}
          onClick={() => saveCase(timeline)}
        >
          Save case
        </Button>
      )}
      <span role="status" aria-label="Status of the run" class={`chip status ${status ?? ''}`}>
        {status === 'running' && !busy ? 'paused' : (status ?? 'not started')}
      </span>
    </div>
  )
}

export function RunPane(): VNode {
  const pane = useRef<HTMLElement>(null)
  const timeline = session.timeline.value
  const { program } = analysis.value
  // The control that was used has gone, so the focus goes to what comes next. The page stays where it is.
  const moveOn = (): void =>
    void requestAnimationFrame(() => {
      const find = (selector: string): HTMLElement | null | undefined => pane.current?.querySelector(selector)
      const next = find('.request .answer, .start textarea') ?? find('[aria-current] .moment')
      next?.focus({ preventScroll: true })
    })
  return (
    <section class="pane run" aria-label="Run" ref={pane}>
      <Controls timeline={timeline} />
      {session.refusal.value && (
        <p class="banner error" role="alert">
          {session.refusal.value}
        </p>
      )}
      {timeline && program && program.fingerprint !== timeline.program.fingerprint && (
        <p class="banner">
          The workflow has changed since this run began.
          <Button onClick={session.playAgain}>Run again</Button>
        </p>
      )}
      {timeline && session.counterexample.value && (
        <p class="banner error">
          <span>
            A counterexample to <b>{session.counterexample.value.invariant.id}</b>.{' '}
            {canStepForward(timeline) && 'Press Step to follow it.'}
          </span>
        </p>
      )}
      {timeline ? (
        <>
          <div class="body past">
            <History timeline={timeline} onRewind={moveOn} />
          </div>
          <Outcome timeline={timeline} onAnswered={moveOn} />
        </>
      ) : (
        <div class="body">
          <StartForm onStarted={moveOn} />
        </div>
      )}
    </section>
  )
}
