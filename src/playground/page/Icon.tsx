import type { VNode } from 'preact'

/** Strokes on a grid of 16. */
const PATHS = {
  play: 'M4.5 2.8v10.4L13 8z',
  pause: 'M5.5 3v10M10.5 3v10',
  step: 'M3.5 3.5v9L10 8zM12.5 3.5v9',
  back: 'M12.5 3.5v9L6 8zM3.5 3.5v9',
  reset: 'M2.8 2.8v3.4h3.4M3 6.2A5.3 5.3 0 1 1 2.8 9',
  undo: 'M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7',
  redo: 'm10.5 3 3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9',
  open: 'M2 12.5v-9h4l1.5 1.8H14v7.2z',
  paste: 'M5.5 3.2h-2v10.8h9V3.2h-2M5.5 2h5v2.5h-5z',
  save: 'M8 2v8M4.8 7 8 10.2 11.2 7M2.5 11v2.5h11V11',
  bin: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9',
  unknown: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M6.3 6.5a1.7 1.7 0 1 1 2.5 1.5c-.5.3-.8.6-.8 1.1M8 11.1v.1',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  close: 'm4 4 8 8M12 4l-8 8',
  check: 'm3 8.5 3.2 3.2L13 4.5',
  sun: 'M8 5.2a2.8 2.8 0 1 0 0 5.6 2.8 2.8 0 0 0 0-5.6M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7',
  moon: 'M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7',
  error: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3.5M8 10.9v.1',
  warning: 'M8 2.2 14.3 13.3H1.7zM8 6.5v3M8 11.4v.1',
  model: 'M8 2c.5 3.6 2.4 5.5 6 6-3.6.5-5.5 2.4-6 6-.5-3.6-2.4-5.5-6-6 3.6-.5 5.5-2.4 6-6',
  person: 'M8 2.5a2.6 2.6 0 1 0 0 5.2 2.6 2.6 0 0 0 0-5.2M3 13.5c.5-2.3 2.4-3.5 5-3.5s4.5 1.2 5 3.5',
  branch: 'M8 1.8 14.2 8 8 14.2 1.8 8z',
  loop: 'm11 1.8 2.2 2.2L11 6.2M13 4H6a3.5 3.5 0 0 0-3.5 3.5M5 14.2 2.8 12 5 9.8M3 12h7a3.5 3.5 0 0 0 3.5-3.5',
  tool: 'M9 1.8 3.2 9.2h4.3L7 14.2l5.8-7.4H8.5z',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3l3.4 3.4',
  child: 'M5.5 5.5h8v8h-8zM2.5 10.5v-8h8',
  stop: 'M4 4h8v8H4z',
  write: 'M3.5 6h9M3.5 10h9',
  join: 'M3.5 2.5c0 4 4.5 3.5 4.5 7.5v3.5M12.5 2.5c0 4-4.5 3.5-4.5 7.5',
  clock: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 4.8V8l2.2 1.5',
}

export type IconName = keyof typeof PATHS

export const Icon = ({ name }: { readonly name: IconName }): VNode => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
)

const FAMILIES: readonly (readonly [IconName, RegExp])[] = [
  ['model', /llm|agent|deci|classif/],
  ['person', /human/],
  ['branch', /condition|switch|route|fork/],
  ['loop', /loop|foreach/],
  ['search', /retriev|rag/],
  ['child', /call|map|subgraph|workflow/],
  ['stop', /stop|end/],
  ['play', /start/],
  ['write', /set/],
  ['join', /join/],
  ['clock', /delay|timer|cache/],
]

/** The icon of a node's type, or of a request's kind, in any dialect. */
export function TypeIcon({ type }: { readonly type: string }): VNode {
  const [name = 'tool'] = FAMILIES.find(([, words]) => words.test(type)) ?? []
  return (
    <span class={`type-icon family-${name}`}>
      <Icon name={name} />
    </span>
  )
}
