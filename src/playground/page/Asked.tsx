import type { VNode } from 'preact'
import { summariseRequest } from '../../explore/script.js'
import type { Request } from '../../machine/model/executor.js'
import { isBlank } from '../../value/equality.js'
import { Members } from './Members.js'
import { ValueView } from './ValueView.js'

/** What a request asks: its prompt or query, and the rest of its payload. */
export function Asked({ request }: { readonly request: Request }): VNode {
  const summary = summariseRequest(request)
  const prompt = typeof summary === 'string' && summary !== '' ? summary : undefined
  const rest = Object.entries(request.payload).filter(([, value]) => value !== prompt && !isBlank(value))
  return (
    <div class="asked" tabIndex={0} role="group" aria-label={`What ${request.node} asks`}>
      {prompt !== undefined && <ValueView value={prompt} prose />}
      {prompt !== undefined && rest.length > 0 ? (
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
