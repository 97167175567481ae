import type { ComponentChildren, VNode } from 'preact'
import { useId } from 'preact/hooks'
import { ErrorBoundary } from './ErrorBoundary.js'
import { moveFocusByArrows } from './roving-focus.js'

interface Props<Name extends string> {
  readonly label: string
  readonly active: Name
  readonly onChange: (name: Name) => void
  /** Hidden panels stay in the page, and so keep their cursor and scroll position. */
  readonly tabs: readonly {
    readonly name: Name
    readonly badge?: ComponentChildren
    readonly panel: ComponentChildren
  }[]
}

export function Tabs<Name extends string>({ label, active, onChange, tabs }: Props<Name>): VNode {
  const id = useId()
  return (
    <section class="pane" aria-label={label}>
      <div class="bar tabs" role="tablist" aria-label={label} onKeyDown={moveFocusByArrows('[role=tab]')}>
        {tabs.map(({ name, badge }, index) => (
          <button
            key={name}
            id={`${id}-tab-${index}`}
            role="tab"
            aria-selected={name === active}
            aria-controls={`${id}-panel-${index}`}
            tabIndex={name === active ? 0 : -1}
            onClick={() => onChange(name)}
          >
            {name}
            {badge}
          </button>
        ))}
      </div>
      {tabs.map(({ name, panel }, index) => (
        <div
          key={name}
          id={`${id}-panel-${index}`}
          class="body"
          role="tabpanel"
          aria-labelledby={`${id}-tab-${index}`}
          hidden={name !== active}
        >
          <ErrorBoundary>{panel}</ErrorBoundary>
        </div>
      ))}
    </section>
  )
}
