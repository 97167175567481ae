import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { listInvariants } from '../model/invariants.js'
import { editTab, goToFinding, showTab } from '../state/selection.js'
import { analysis, notice } from '../state/workspace.js'
import { Button } from './Button.js'
import { OpenDialog } from './dialogs.js'
import { FindingList } from './FindingList.js'
import { GraphPane } from './graph/GraphPane.js'
import { ErrorBoundary } from './ErrorBoundary.js'
import { Header } from './Header.js'
import { Icon } from './Icon.js'
import { InvariantsPane } from './InvariantsPane.js'
import { NodePane } from './NodePane.js'
import { RoutesPane } from './RoutesPane.js'
import { RunPane } from './RunPane.js'
import { SchemaPane } from './SchemaPane.js'
import { SourcePane } from './SourcePane.js'
import { Splitter } from './Splitter.js'
import { StatePane } from './StatePane.js'
import { Tabs } from './Tabs.js'

const NOTICE_MS = 10_000

const Editing = (): VNode => (
  <Tabs
    label="Edit"
    active={editTab.value}
    onChange={showTab}
    tabs={[
      { name: 'Node', panel: editTab.value === 'Node' && <NodePane /> },
      { name: 'State schema', panel: editTab.value === 'State schema' && <SchemaPane /> },
      { name: 'Source', panel: <SourcePane /> },
    ]}
  />
)

function Checking(): VNode {
  const [tab, setTab] = useState('Findings')
  const { findings, outline } = analysis.value
  const count = outline ? listInvariants(outline).length : 0
  const [worst] = findings
  const listed = worst ? (
    <FindingList findings={findings} onChoose={goToFinding} />
  ) : (
    <p class="empty clean">
      <Icon name="check" /> No errors or warnings.
    </p>
  )
  const badge = worst && <span class={`chip count ${worst.severity}`}>{findings.length}</span>
  return (
    <Tabs
      label="Check"
      active={tab}
      onChange={setTab}
      tabs={[
        { name: 'Findings', badge, panel: listed },
        {
          name: 'Invariants',
          badge: count > 0 && <span class="chip count">{count}</span>,
          panel: tab === 'Invariants' && <InvariantsPane />,
        },
        { name: 'Routes', panel: tab === 'Routes' && <RoutesPane /> },
      ]}
    />
  )
}

function Notice(): VNode {
  const dismiss = (): void => void (notice.value = '')
  useEffect(() => {
    const timer = setTimeout(dismiss, NOTICE_MS)
    return () => clearTimeout(timer)
  }, [notice.value])
  return (
    <div class="notice" role="status" aria-label="Notice">
      {notice.value && (
        <p>
          {notice.value} <Button icon="close" look="quiet" label="Dismiss" onClick={dismiss} />
        </p>
      )}
    </div>
  )
}

export const App = (): VNode => (
  <div class="app">
    <Header />
    <main>
      <div class="column left">
        <Editing />
        <Checking />
        <Splitter side="left" label="Width of the editing column" usual={31} />
      </div>
      <ErrorBoundary>
        <GraphPane />
      </ErrorBoundary>
      <div class="column right">
        <Splitter side="right" label="Width of the run's column" usual={29} />
        <ErrorBoundary>
          <RunPane />
        </ErrorBoundary>
        <ErrorBoundary>
          <StatePane />
        </ErrorBoundary>
      </div>
    </main>
    <OpenDialog />
    <Notice />
  </div>
)
