// The default styles. An app sets `--template-accent` and `--template-error`, or styles the classes.
import type { Extension } from '@codemirror/state'
import { EditorView } from '@codemirror/view'

const tint = (percent: number): string => `color-mix(in srgb, currentColor ${percent}%, transparent)`

export const theme: Extension = EditorView.baseTheme({
  '&light': { '--template-accent-default': '#4338ca', '--template-error-default': '#c0262d' },
  '&dark': { '--template-accent-default': '#a5b4fc', '--template-error-default': '#fda4a4' },
  '.cm-template-tag, .cm-template-text': {
    color: 'var(--template-accent, var(--template-accent-default))',
    background: tint(12),
    borderRadius: '5px',
    boxDecorationBreak: 'clone',
    WebkitBoxDecorationBreak: 'clone',
  },
  '.cm-template-tag': {
    display: 'inline-block',
    boxSizing: 'border-box',
    maxWidth: '100%',
    padding: '0 6px',
    lineHeight: 1.45,
    boxShadow: `inset 0 0 0 1px ${tint(25)}`,
    fontWeight: 600,
    cursor: 'pointer',
  },
  '.cm-template-filter': { fontWeight: 400 },
  '.cm-template-text': { fontFamily: 'ui-monospace, Menlo, Consolas, monospace', fontSize: '0.94em' },
  '.cm-template-invalid, .cm-template-problem': { color: 'var(--template-error, var(--template-error-default))' },
  '.cm-template-warning, .cm-template-caution': { color: 'var(--template-warning)' },
  '.cm-template-invalid, .cm-template-warning': { textDecoration: 'underline wavy 1px', textUnderlineOffset: '3px' },
  '.cm-template-footer': { padding: '5px 8px', maxHeight: '9em', overflow: 'auto', overflowWrap: 'anywhere' },
  '.cm-template-footer:empty': { display: 'none' },
  '.cm-template-caption': { marginRight: '0.7em', fontWeight: 600 },
  '.cm-template-preview': { whiteSpace: 'pre-wrap' },
  '.cm-template-preview:empty::after': { content: '"(empty)"', fontStyle: 'italic' },
})
