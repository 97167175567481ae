import type { VNode } from 'preact'
import { exampleAnswers } from '../state/answers.js'
import { playExample, run } from '../state/session.js'
import { change, draft } from '../state/workspace.js'
import { Button } from './Button.js'

export function StartForm({ onStarted }: { readonly onStarted: () => void }): VNode {
  const { message, input } = draft.value
  function send(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return
    event.preventDefault()
    run()
    onStarted()
  }
  return (
    <div class="padded start">
      <label>
        <span class="caption">Chat message</span>
        <textarea
          placeholder="Sets the field “input”. Enter runs."
          value={message}
          onInput={(event) => change({ message: event.currentTarget.value }, 'message')}
          onKeyDown={send}
        />
      </label>
      <label>
        <span class="caption">Initial state JSON</span>
        <textarea
          class="code"
          spellcheck={false}
          placeholder="{}"
          value={input}
          onInput={(event) => change({ input: event.currentTarget.value }, 'input')}
        />
      </label>
      <p class="hint">No model or tool is called. The run stops at each request, and you give the answer.</p>
      {exampleAnswers.value.size > 0 && (
        <div>
          <Button icon="play" onClick={() => (playExample(), onStarted())}>
            Play with the example’s answers
          </Button>
        </div>
      )}
    </div>
  )
}
