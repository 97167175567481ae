// Edits from the forms, written into the draft's text.
import { computed } from '@preact/signals'
import type { Source } from '../../source/source.js'
import { chooseFileName, parse } from '../model/draft.js'
import { type Edit, rewrite } from '../model/rewrite.js'
import { change, draft, notice } from './workspace.js'

/** The text as it is now, parsed; the analysis may be a keystroke behind. Undefined if it does not parse. */
export const source = computed((): Source | undefined => {
  try {
    return parse(chooseFileName(draft.value), draft.value.text)
  } catch {
    return undefined
  }
})

/** The box that is being typed in, with the document before its first keystroke and the text after its last. */
let typing: { box: string; base: Source; text: string } | undefined

export const endTyping = (): void => (typing = undefined)

/**
 * Writes an edit into the text; false, with a notice, if it cannot. Each keystroke in a `box` is applied to the document
 * as it was before the first, so that what the value passed through (empty, or in need of quotes) leaves no trace.
 */
export function edit(makeEdit: (base: Source) => Edit | undefined, box?: string): boolean {
  const base = typing && typing.box === box && typing.text === draft.value.text ? typing.base : source.value
  const made = base && makeEdit(base)
  const text = made ? rewrite(base, made) : base?.text
  if (!base || text === undefined) {
    notice.value = 'That cannot be changed from here: it may lie behind a YAML alias. Edit it under Source.'
    return false
  }
  typing = box === undefined ? undefined : { box, base, text }
  change({ text }, box)
  return true
}
