// What holds for the whole page: shortcuts, dropped files, and clicks that were not meant.
import { endTyping } from '../state/editing.js'
import { open } from '../state/library.js'
import { syncFromStorage, undoOrRedo, unstored } from '../state/workspace.js'
import { addChild, dialog, save } from './dialogs.js'
import { readFile } from './files.js'

/** Boxes whose text is no part of the draft, such as an answer or a search. The browser undoes what is typed in them. */
const OWN_UNDO = '[data-own-undo], .cm-search'

const isIn = ({ target }: Event, selector: string): boolean => target instanceof Element && !!target.closest(selector)

function consume(event: Event): void {
  event.preventDefault()
  event.stopPropagation()
}

function handleShortcut(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return
  // A layout without Latin letters has the shortcuts on the keys where QWERTY has them.
  const key = (/^\p{ASCII}/u.test(event.key) ? event.key : event.code.replace('Key', '')).toLowerCase()
  if (key === 's') {
    consume(event)
    save()
  } else if ((key === 'z' || key === 'y') && !isIn(event, OWN_UNDO)) {
    consume(event)
    undoOrRedo(key === 'y' || event.shiftKey ? 'redo' : 'undo')
  }
}

/** Undo and Redo from the browser's own menu. */
function handleMenuUndo(event: InputEvent): void {
  if (!event.inputType.startsWith('history') || isIn(event, OWN_UNDO)) return
  consume(event)
  undoOrRedo(event.inputType === 'historyUndo' ? 'undo' : 'redo')
}

/** The second click of a double click, like a held Enter, would act on whatever has taken the first one's place. */
function ignoreRepeat(event: MouseEvent | KeyboardEvent): void {
  const isRepeat =
    event instanceof KeyboardEvent
      ? event.repeat && event.key === 'Enter' && !isIn(event, '.cm-editor')
      : event.detail > 1 && isIn(event, 'button')
  if (isRepeat && !isIn(event, '[data-repeats]')) consume(event)
}

async function takeDropped(files: readonly File[]): Promise<void> {
  if (dialog.value === 'children') for (const file of files) await readFile(file, addChild)
  else await readFile(files[0], (file) => ((dialog.value = undefined), open({ ...file, children: [] })))
}

function handleDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes('Files')) return
  consume(event)
  if (event.type === 'drop') void takeDropped([...event.dataTransfer.files])
}

export function listenToPage(): void {
  // In the capture phase, so that these come before any editor's own handlers.
  const first = { capture: true }
  addEventListener('keydown', handleShortcut, first)
  addEventListener('beforeinput', handleMenuUndo, first)
  for (const type of ['click', 'keydown'] as const) addEventListener(type, ignoreRepeat, first)
  for (const type of ['dragover', 'drop'] as const) addEventListener(type, handleDrag, first)
  addEventListener('focusout', endTyping)
  addEventListener('storage', syncFromStorage)
  addEventListener('beforeunload', (event) => unstored.size > 0 && event.preventDefault())
}
