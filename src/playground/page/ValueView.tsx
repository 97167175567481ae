import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import type { Json } from '../../value/json.js'
import { clipped } from '../model/clip.js'
import { serialiseInline } from '../model/serialise-value.js'

const SHORT = 400
const LONGEST = 200_000

/** A value as JSON or, with `prose`, a text as it is. A long one is cut short until more is asked for. */
export function ValueView({ value, prose }: { readonly value: Json; readonly prose?: boolean }): VNode {
  const [whole, setWhole] = useState(false)
  const isProse = prose === true && typeof value === 'string'
  const most = whole ? LONGEST : SHORT
  const text = useMemo(() => {
    if (isProse) return value
    const shown = clipped(value, most)
    const line = serialiseInline(shown, false)
    return whole && line.length > SHORT && line.length < LONGEST ? JSON.stringify(shown, null, 2) : line
  }, [value, whole, isProse])
  const look = isProse
    ? 'prose'
    : typeof value === 'string'
      ? 'syntax-text'
      : typeof value === 'object'
        ? ''
        : 'syntax-atom'
  return (
    <span class={`value ${look}`}>
      {text.length > most ? `${text.slice(0, most)}…` : text}
      {text.length > SHORT && (
        <button type="button" class="link" onClick={() => setWhole(!whole)}>
          {whole ? 'less' : 'more'}
        </button>
      )}
    </span>
  )
}
