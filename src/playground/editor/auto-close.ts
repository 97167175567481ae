// Who closes a reference. A prompt may have `}}` of its own, as JSON does, and the text alone does not tell whose they
// are. So the editor remembers which `{{` were just typed, and which closing characters it added itself.
import {
  type EditorState,
  type Extension,
  MapMode,
  Prec,
  StateEffect,
  type StateEffectType,
  StateField,
  type Transaction,
} from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import { partsField } from './parts.js'

/** Each number is the offset of a character. */
interface Tracked {
  /** The `{{` that were typed here, and have not been closed since. */
  readonly unclosed: readonly number[]
  /** The brackets and quotes that a suggestion added. */
  readonly added: readonly number[]
}

export const setAdded: StateEffectType<{ offsets: readonly number[]; added: boolean }> = StateEffect.define()

/** What is left of a reference after some point in it, up to its closing braces. */
const REST = /^(?:[^{}"\\\n]|\\.|"(?:\\.|[^"\\\n])*")*\}\}/

function trackBraces(unclosed: number[], { changes, newDoc }: Transaction): number[] {
  const open = new Set(unclosed)
  changes.iterChangedRanges((_, __, from, to) => {
    const start = Math.max(0, from - 1)
    for (const { 0: braces, index } of newDoc.sliceString(start, to).matchAll(/\{\{|\}\}/g)) {
      const at = start + index
      const after = newDoc.sliceString(to, newDoc.lineAt(to).to)
      // Braces in front of `name}}` mend a reference that is already closed.
      if (braces === '{{' && !(/^\s*[\p{L}_]/u.test(after) && REST.test(after))) open.add(at)
      if (braces === '}}') open.delete(Math.max(...[...open].filter((offset) => offset < at)))
    }
  })
  return [...open]
}

const trackedField: StateField<Tracked> = StateField.define<Tracked>({
  create: () => ({ unclosed: [], added: [] }),
  update(tracked, transaction) {
    const map = (offsets: readonly number[]): number[] =>
      offsets.flatMap((offset) => transaction.changes.mapPos(offset, 1, MapMode.TrackAfter) ?? [])
    const added = new Set(map(tracked.added))
    for (const effect of transaction.effects)
      if (effect.is(setAdded))
        for (const offset of effect.value.offsets) added[effect.value.added ? 'add' : 'delete'](offset)
    return { unclosed: trackBraces(map(tracked.unclosed), transaction), added: [...added] }
  },
})

const count = (text: string, character: string): number => text.split(character).length - 1

/** Whether the reference that begins at `opening` has its closing braces somewhere after `offset`. */
export function isClosed(state: EditorState, opening: number, offset: number): boolean {
  if (state.field(trackedField).unclosed.includes(opening) || !REST.test(state.sliceDoc(offset))) return false
  // Bare braces that were not typed here: the `}}` is the prompt's own if the prompt lacks just so many.
  const text = state.doc.toString()
  return !text.startsWith('{{}}', opening) || count(text, '{') - count(text, '}') < 2
}

/** Typing a closing character steps over the same one, if a suggestion added it or it closes this reference. */
const stepOver = EditorView.inputHandler.of((view, from, to, text) => {
  const { state } = view
  if (from !== to || text.length !== 1 || state.sliceDoc(from, from + 1) !== text) return false
  const { added, unclosed } = state.field(trackedField)
  const before = state.sliceDoc(Math.max(0, from - 1), from)
  const tag = state.field(partsField).open
  const closesTag = tag?.part.kind === 'reference' && from >= tag.end - 2 && !unclosed.includes(tag.start)
  if (!closesTag && !(added.includes(from) && (before !== '\\' || added.includes(from - 1)))) return false
  // Between two added quotes, the first quote that is typed is the opening one.
  const passed = before === '"' && text === '"' && added.includes(from - 1) ? from - 1 : from
  view.dispatch({ selection: { anchor: passed + 1 }, effects: setAdded.of({ offsets: [passed], added: false }) })
  return true
})

export const autoClose: Extension = [trackedField, Prec.high(stepOver)]
