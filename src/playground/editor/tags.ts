// References as tags, and the ways to open one as text.
import { completionStatus } from '@codemirror/autocomplete'
import { type EditorState, type Extension, Prec } from '@codemirror/state'
import { Decoration, type DecorationSet, EditorView, keymap, WidgetType } from '@codemirror/view'
import { createElement } from './element.js'
import { openAt, partsField, type Tag } from './parts.js'
import { chooseClass } from './problems.js'

const describeProblems = ({ problems }: Tag): string => problems.map(({ message }) => message).join('\n')

function open(view: EditorView, { start, end }: Tag): boolean {
  // Before the closing braces, which is where a filter goes.
  const anchor = Math.max(start + 1, end - 2)
  view.dispatch({ selection: { anchor }, effects: openAt.of(anchor) })
  view.focus()
  return true
}

class TagWidget extends WidgetType {
  constructor(
    readonly pieces: readonly string[],
    readonly title: string,
    readonly look: string,
  ) {
    super()
  }

  override eq(other: TagWidget): boolean {
    return other.title === this.title && other.look === this.look && other.pieces.join('|') === this.pieces.join('|')
  }

  override toDOM(view: EditorView): HTMLElement {
    const [path = '', ...filters] = this.pieces
    const tag = createElement('span', `cm-template-tag ${this.look}`, path)
    tag.append(...filters.map((filter) => createElement('span', 'cm-template-filter', ` | ${filter}`)))
    tag.title = this.title || 'Double-click to edit, or press Enter while it is selected'
    const present = (): Tag | undefined => {
      const offset = view.posAtDOM(tag)
      return view.state.field(partsField).tags.find(({ start }) => start === offset)
    }
    tag.addEventListener('mousedown', (event) => {
      const found = present()
      if (!found || event.button !== 0) return
      event.preventDefault()
      if (event.detail > 1) return void open(view, found)
      view.dispatch({ selection: { anchor: found.start, head: found.end } })
      view.focus()
    })
    return tag
  }
}

const isClosed = (state: EditorState, tag: Tag): boolean =>
  tag.part.kind === 'reference' && tag !== state.field(partsField).open

function closedTags(state: EditorState): DecorationSet {
  const ranges = state.field(partsField).tags.flatMap((tag) => {
    if (tag.part.kind !== 'reference' || !isClosed(state, tag)) return []
    const { filters } = tag.part
    const written = state.sliceDoc(tag.start + 2, filters[0]?.start ?? tag.end - 2).trim()
    const pieces = [
      written.replace(/^state\.|\s*\|$/g, ''),
      ...filters.map(({ start, end }) => state.sliceDoc(start, end)),
    ]
    return Decoration.replace({
      widget: new TagWidget(pieces, describeProblems(tag), chooseClass(tag.problems)),
    }).range(tag.start, tag.end)
  })
  return Decoration.set(ranges)
}

function openTags(state: EditorState): DecorationSet {
  const mark = (tag: Tag): Decoration =>
    Decoration.mark({
      class: `cm-template-text ${chooseClass(tag.problems)}`,
      attributes: { title: describeProblems(tag) },
    })
  const shown = state.field(partsField).tags.filter((tag) => !isClosed(state, tag))
  return Decoration.set(shown.map((tag) => mark(tag).range(tag.start, tag.end)))
}

/** Problems in the text between references, such as braces that will stay as they are written. */
function markLiterals(state: EditorState): DecorationSet {
  const { tags, problems } = state.field(partsField)
  const inTags = new Set(tags.flatMap((tag) => tag.problems))
  const marks = problems
    .filter((problem) => problem.start < problem.end && !inTags.has(problem))
    .map((problem) =>
      Decoration.mark({ class: chooseClass([problem]), attributes: { title: problem.message } }).range(
        problem.start,
        problem.end,
      ),
    )
  return Decoration.set(marks, true)
}

function openSelected(view: EditorView): boolean {
  const { from, to } = view.state.selection.main
  const tag = view.state.field(partsField).tags.find(({ start, end }) => start === from && end === to)
  return tag !== undefined && open(view, tag)
}

function openBeside(view: EditorView): boolean {
  const { head } = view.state.selection.main
  const tag = view.state.field(partsField).tags.find(({ start, end }) => start <= head && head <= end)
  return tag !== undefined && open(view, tag)
}

function close(view: EditorView): boolean {
  const tag = view.state.field(partsField).open
  if (tag?.part.kind !== 'reference' || completionStatus(view.state) === 'active') return false
  view.dispatch({ selection: { anchor: tag.end } })
  return true
}

export const tags: Extension = [
  EditorView.decorations.compute([partsField], closedTags),
  EditorView.decorations.compute([partsField], openTags),
  EditorView.decorations.compute([partsField], markLiterals),
  EditorView.atomicRanges.of(({ state }) => closedTags(state)),
  EditorView.focusChangeEffect.of((_, focused) => (focused ? null : openAt.of(null))),
  Prec.high(
    keymap.of([
      { key: 'Enter', run: (view) => openSelected(view) || close(view) },
      { key: 'F2', run: openBeside },
      { key: 'Escape', run: close },
    ]),
  ),
]
