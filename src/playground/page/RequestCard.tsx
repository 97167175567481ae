import * as E from 'fp-ts/lib/Either.js'
import type { VNode } from 'preact'
import { useId, useState } from 'preact/hooks'
import { summariseRequest } from '../../explore/script.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import { isBlank } from '../../value/equality.js'
import { parseAnswer, listChoices, type AnswerForm, fillForm } from '../model/parse-form.js'
import { submitAnswer } from '../state/session.js'
import { Button } from './Button.js'
import { TypeIcon } from './Icon.js'
import { Members } from './Members.js'
import { ValueView } from './ValueView.js'

const FORMS = { text: 'Text', json: 'JSON', fail: 'Failure' } as const

/** What a request asks: its prompt or query, and the rest of its payload. */
export function Asked({ request }: { readonly request: Request }): VNode {
  const gist = summariseRequest(request)
  const heart = typeof gist === 'string' && gist !== '' ? gist : undefined
  const rest = Object.entries(request.payload).filter(([, value]) => value !== heart && !isBlank(value))
  return (
    <div class="asked" tabIndex={0} role="group" aria-label={`What ${request.node} asks`}>
      {heart !== undefined && <ValueView value={heart} prose />}
      {heart !== undefined && rest.length > 0 ? (
        <details>
          <summary>{rest.map(([name]) => name).join(', ')}</summary>
          <Members entries={rest} />
        </details>
      ) : (
        <Members entries={rest} />
      )}
    </div>
  )
}

interface Props {
  readonly request: Request
  readonly offered: Answer | undefined
  readonly onAnswered: () => void
}

export function RequestCard({ request, offered, onAnswered }: Props): VNode {
  const [typed, setTyped] = useState(fillForm(request, offered))
  const [complaint, setComplaint] = useState<string | undefined>(undefined)
  const group = useId()
  const bound = (box: keyof AnswerForm): object => ({
    value: typed[box],
    onInput: (event: { currentTarget: HTMLInputElement }) => setTyped({ ...typed, [box]: event.currentTarget.value }),
  })
  function send(answer = parseAnswer(typed)): void {
    const refusal = E.isLeft(answer) ? answer.left : submitAnswer(request.id, answer.right)
    setComplaint(refusal)
    if (refusal === undefined) onAnswered()
  }
  const failing = typed.as === 'fail'
  const choices = failing ? [] : listChoices(request)
  return (
    <form
      class="request"
      aria-label={`Request of ${request.node}`}
      onSubmit={(event) => (event.preventDefault(), send())}
      onKeyDown={(event) =>
        event.key === 'Enter' && (event.ctrlKey || event.metaKey) && (event.preventDefault(), send())
      }
    >
      <div class="node-head">
        <TypeIcon type={request.kind} />
        <h2>{request.node}</h2>
        <span class="chip waiting">{request.kind} · waiting</span>
      </div>
      <Asked request={request} />
      {choices.length > 0 && (
        <div class="chips" role="group" aria-label="Answer with one click">
          {choices.map((ok, index) => (
            <Button key={index} onClick={() => send(E.right({ ok }))}>
              {typeof ok === 'string' ? ok : JSON.stringify(ok)}
            </Button>
          ))}
        </div>
      )}
      {failing ? (
        <div class="row">
          <input aria-label="Message of the failure" {...bound('message')} />
          <input
            class="code short"
            aria-label="Code of the failure"
            placeholder="code"
            list="codes"
            {...bound('code')}
          />
        </div>
      ) : (
        <textarea
          class={typed.as === 'json' ? 'code' : ''}
          aria-label={`Answer to ${request.node}`}
          placeholder={typed.as === 'json' ? 'A JSON value' : 'The answer'}
          {...bound('text')}
        />
      )}
      {!failing && (
        <details>
          <summary>meta{typed.meta !== '' && ' (set)'}</summary>
          <textarea
            class="code"
            aria-label="Meta JSON"
            placeholder={'{"usage": {"total_tokens": 12}}'}
            {...bound('meta')}
          />
        </details>
      )}
      {complaint && (
        <p class="complaint" role="alert">
          {complaint}
        </p>
      )}
      <div class="row spread">
        <div class="segments" role="radiogroup" aria-label="Answer with">
          {(['text', 'json', 'fail'] as const).map((as) => (
            <label key={as}>
              <input type="radio" name={group} checked={typed.as === as} onChange={() => setTyped({ ...typed, as })} />
              {FORMS[as]}
            </label>
          ))}
        </div>
        <Button look={failing ? 'danger' : 'primary'}>{failing ? 'Make it fail' : 'Answer'}</Button>
      </div>
    </form>
  )
}
