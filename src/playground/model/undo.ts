// The one undo history of a draft. A step is a change to the draft's JSON, which is small enough to be stored with it.
import * as C from '../../value/codec.js'
import { Draft } from './draft.js'
import { diffTexts, Splice, splice } from './splice.js'

const MOST_STEPS = 200

/** The last step of each list is the next to be applied. */
export const UndoHistory = C.shape({ undo: C.list(Splice), redo: C.list(Splice) }, {})
export type UndoHistory = C.TypeOf<typeof UndoHistory>

export const NO_HISTORY: UndoHistory = { undo: [], redo: [] }

export interface Undoable {
  readonly draft: Draft
  readonly history: UndoHistory
}

const diffDrafts = (from: Draft, to: Draft): Splice => diffTexts(JSON.stringify(from), JSON.stringify(to))

/** Undefined for a step that does not fit, which only damaged storage can hold. */
function applyStep(draft: Draft, { from, to, insert }: Splice): Draft | undefined {
  try {
    const result: unknown = JSON.parse(splice(JSON.stringify(draft), from, to, insert))
    return Draft.is(result) ? result : undefined
  } catch {
    return undefined
  }
}

/** Makes `next` the draft, in one step that can be undone. */
export function recordChange(current: Undoable, next: Draft): Undoable {
  const step = diffDrafts(next, current.draft)
  if (step.from === step.to && step.insert === '') return current
  return { draft: next, history: { undo: [...current.history.undo.slice(1 - MOST_STEPS), step], redo: [] } }
}

export function travel(current: Undoable, direction: keyof UndoHistory): Undoable {
  const { draft, history } = current
  const step = history[direction].at(-1)
  if (!step) return current
  const next = applyStep(draft, step)
  if (!next) return { draft, history: NO_HISTORY }
  const opposite = direction === 'undo' ? 'redo' : 'undo'
  const back = [...history[opposite], diffDrafts(next, draft)]
  return { draft: next, history: { ...history, [direction]: history[direction].slice(0, -1), [opposite]: back } }
}
