// The entry point `stepfold/editor`. Whatever is exported here stays in every later release.
import type { EditorState, Extension } from '@codemirror/state'
import type { Problem } from '../../template/syntax.js'
import { completion } from './completion.js'
import { footer } from './footer.js'
import { partsField, scopeFacet } from './parts.js'
import { type EditorOptions, createScope } from './scope.js'
import { tags } from './tags.js'
import { theme } from './theme.js'

export type { Problem } from '../../template/syntax.js'
export type { EditorField, EditorOptions } from './scope.js'

/**
 * A CodeMirror 6 extension that makes the document a template: references as tags, completion of fields and filters,
 * problems in red, and a preview. To change the options, put it in a `Compartment`. It throws on an unknown dialect.
 */
export const templateEditor = (options: EditorOptions = {}): Extension => [
  scopeFacet.of(createScope(options)),
  partsField,
  tags,
  completion,
  footer,
  theme,
]

/** What is red in an editor, in the order of the text: for a Save button to list. */
export const templateProblems = (state: EditorState): Problem[] => [...(state.field(partsField, false)?.problems ?? [])]
