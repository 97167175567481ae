import type { VNode } from 'preact'
import { counted } from '../../../source/brief.js'
import type { Finding } from '../../../value/finding.js'
import type { Box } from '../../model/geometry.js'
import type { Highlights } from '../../model/highlights.js'
import type { DrawnEdge, DrawnNode } from '../../model/outline.js'
import { select, selected } from '../../state/selection.js'
import { Icon, TypeIcon } from '../Icon.js'

/** A screen reader is told of this many of a node's edges. */
const MOST_EXITS = 20

interface Props {
  readonly node: DrawnNode
  readonly box: Box
  readonly exits: readonly DrawnEdge[]
  readonly highlights: Highlights
  readonly severity: Finding['severity'] | undefined
  readonly isFound: boolean
  readonly isTabStop: boolean
}

export function NodeBox({ node: { name, facts }, box, exits, highlights, severity, isFound, isTabStop }: Props): VNode {
  const [status, visits] = [highlights.nodes.get(name), highlights.visits.get(name) ?? 0]
  const description = [
    visits > 0 && counted(visits, 'visit'),
    severity && `has ${severity}s`,
    ...exits.slice(0, MOST_EXITS).map(({ to, label }) => `${label} to ${to}`.trim()),
  ]
  const { left, top, right, bottom } = box
  return (
    <button
      type="button"
      class={`node ${isFound ? 'found' : ''}`}
      data-mark={status}
      style={{ left: `${left}px`, top: `${top}px`, width: `${right - left}px`, height: `${bottom - top}px` }}
      title={name}
      aria-description={description.filter(Boolean).join('; ')}
      aria-pressed={selected.value === name}
      tabIndex={isTabStop ? 0 : -1}
      onClick={() => select(name)}
    >
      <TypeIcon type={facts.type} />
      <span class="names">
        <b>{name}</b>
        <small>{facts.type}</small>
      </span>
      {status && (
        <span class="flag">{status !== 'visited' ? status : visits > 1 ? `×${visits}` : <Icon name="check" />}</span>
      )}
      {severity && (
        <span class={`fault ${severity}`}>
          <Icon name={severity} />
        </span>
      )}
    </button>
  )
}
