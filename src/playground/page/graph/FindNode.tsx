import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { type Outline, searchNodes } from '../../model/outline.js'
import { select, selected } from '../../state/selection.js'
import { Icon } from '../Icon.js'

interface Props {
  readonly outline: Outline
  readonly found: string | undefined
  readonly onFound: (name: string | undefined) => void
}

/** Typing shows the best match. Enter selects it and then each next one; with Shift, each one before. */
export function FindNode({ outline, found, onFound }: Props): VNode {
  const [text, setText] = useState('')
  const matches = useMemo(() => searchNodes(outline, text), [outline, text])
  const at = matches.indexOf(found ?? '')
  function search(wanted: string): void {
    setText(wanted)
    onFound(searchNodes(outline, wanted)[0])
  }
  function handleKey({ key, shiftKey }: KeyboardEvent): void {
    if (key === 'Escape') search('')
    if (key !== 'Enter') return
    const step = shiftKey ? -1 : found === selected.value ? 1 : 0
    const next = matches.at((at + step) % matches.length)
    onFound(next)
    if (next !== undefined) select(next)
  }
  return (
    <div class="find" role="search" data-own-undo>
      <Icon name="search" />
      <input
        aria-label="Find a node"
        placeholder="Find a node"
        spellcheck={false}
        value={text}
        onInput={(event) => search(event.currentTarget.value)}
        onKeyDown={handleKey}
      />
      <span class="hint" role="status" aria-label="Matches">
        {text.trim() !== '' && (matches.length === 0 ? 'No match' : `${at + 1} of ${matches.length}`)}
      </span>
    </div>
  )
}
