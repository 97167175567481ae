import * as E from 'fp-ts/lib/Either.js'
import type { VNode } from 'preact'
import { useId, useRef, useState } from 'preact/hooks'
import { type AnswerForm, listChoices, parseAnswer } from '../model/parse-form.js'
import { findFailedAttempt } from '../model/recording.js'
import type { KeyedRequest } from '../model/request-key.js'
import type { Timeline } from '../model/timeline.js'
import { type FormContents, readForm, writeForm } from '../state/answers.js'
import { counterexample, submitAnswer } from '../state/session.js'
import { Asked } from './Asked.js'
import { Button } from './Button.js'
import { TypeIcon } from './Icon.js'

const FORMS = { text: 'Text', json: 'JSON', fail: 'Failure' } as const

const TIMED_OUT = { fail: 'The deadline passed.', code: 'TIMEOUT' }

function describeOrigin({ origin, form }: FormContents): string | undefined {
  const what = form.as === 'fail' ? 'failure' : form.meta === '' ? 'answer' : 'answer and meta'
  if (origin === 'example') return `The example’s ${what}. Type to replace.`
  if (origin === 'earlier' && counterexample.value) return `The counterexample’s ${what}. Type to replace.`
  if (origin === 'earlier') return `The ${what} given earlier. Type to replace.`
  return origin === 'changed' ? `The ${what} given earlier, before the request changed.` : undefined
}

interface Props {
  readonly timeline: Timeline
  readonly keyed: KeyedRequest
  readonly onAnswered: () => void
}

export function RequestCard({ timeline, keyed, onAnswered }: Props): VNode {
  const { request } = keyed
  const contents = readForm(timeline, keyed)
  const { form } = contents
  const prefilled = describeOrigin(contents)
  const attempt = findFailedAttempt(timeline, keyed)
  const [complaint, setComplaint] = useState<string | undefined>(undefined)
  const group = useId()
  const wasClicked = useRef(false)

  function update(parts: Partial<AnswerForm>): void {
    // The example's token counts belong to the example's answer.
    const stale = contents.origin === 'example' && 'text' in parts && { meta: '' }
    writeForm(keyed, { ...form, ...stale, ...parts })
  }
  type BoxEvent = { currentTarget: HTMLInputElement | HTMLTextAreaElement }
  const bind = (box: keyof AnswerForm): object => ({
    value: form[box],
    onInput: (event: BoxEvent) => update({ [box]: event.currentTarget.value }),
  })
  // Prefilled text is selected, so that typing replaces it. A second click places the cursor.
  const replacing = prefilled && {
    onFocus: (event: BoxEvent) => event.currentTarget.select(),
    onClick(event: BoxEvent) {
      if (!wasClicked.current) event.currentTarget.select()
      wasClicked.current = true
    },
  }
  function send(answer = parseAnswer(form, timeline.program.dialect)): void {
    const refusal = E.isLeft(answer) ? answer.left : submitAnswer(request.id, answer.right)
    setComplaint(refusal)
    if (refusal === undefined) onAnswered()
  }
  const failing = form.as === 'fail'
  const choices = failing ? [] : listChoices(request)
  const { timeout } = request.payload
  return (
    <form
      class="request"
      aria-label={`Request of ${request.node}`}
      data-own-undo
      onSubmit={(event) => (event.preventDefault(), send())}
      onKeyDown={(event) =>
        event.key === 'Enter' && (event.ctrlKey || event.metaKey) && (event.preventDefault(), send())
      }
    >
      <div class="request-body">
        <div class="node-head">
          <TypeIcon type={request.kind} />
          <h2>{request.node}</h2>
          <span class="chip waiting">{request.kind} · waiting</span>
        </div>
        <Asked request={request} />
        {attempt && (
          <p class="complaint warning">
            The last attempt failed with <b>{attempt.fault.code}</b>. {attempt.fault.message}
          </p>
        )}
        {(choices.length > 0 || typeof timeout === 'number') && (
          <div class="chips" role="group" aria-label="Answer with one click">
            {choices.map((ok, index) => (
              <Button key={index} onClick={() => send(E.right({ ok }))}>
                {typeof ok === 'string' ? ok : JSON.stringify(ok)}
              </Button>
            ))}
            {typeof timeout === 'number' && (
              <Button icon="clock" onClick={() => send(E.right(TIMED_OUT))}>
                Let the deadline pass
              </Button>
            )}
          </div>
        )}
        {failing ? (
          <div class="row">
            <input class="answer" aria-label="Message of the failure" {...bind('message')} {...replacing} />
            <input
              class="code short"
              aria-label="Code of the failure"
              placeholder="code"
              list="codes"
              {...bind('code')}
            />
            <datalist id="codes">
              <option value="TIMEOUT">A deadline has passed</option>
            </datalist>
          </div>
        ) : (
          <textarea
            class={`answer ${form.as === 'json' ? 'code' : ''}`}
            aria-label={`Answer to ${request.node}`}
            placeholder={form.as === 'json' ? 'A JSON value' : 'The answer'}
            {...bind('text')}
            {...replacing}
          />
        )}
        {prefilled && <p class={`hint prefilled ${contents.origin === 'changed' ? 'warning' : ''}`}>{prefilled}</p>}
        {!failing && (
          <details>
            <summary>meta{form.meta !== '' && <code> {form.meta}</code>}</summary>
            <textarea
              class="code"
              aria-label="Meta JSON"
              placeholder={'{"usage": {"total_tokens": 12}}'}
              {...bind('meta')}
            />
          </details>
        )}
      </div>
      {complaint && (
        <p class="complaint" role="alert">
          {complaint}
        </p>
      )}
      <div class="row spread">
        <div class="segments" role="radiogroup" aria-label="Answer with">
          {(['text', 'json', 'fail'] as const).map((as) => (
            <label key={as}>
              <input type="radio" name={group} checked={form.as === as} onChange={() => update({ as })} />
              {FORMS[as]}
            </label>
          ))}
        </div>
        <Button look={failing ? 'danger' : 'primary'}>{failing ? 'Make it fail' : 'Answer'}</Button>
      </div>
    </form>
  )
}
