import type { VNode } from 'preact'
import { useEffect, useMemo, useRef } from 'preact/hooks'
import { counted } from '../../source/brief.js'
import type { PlacedFinding } from '../model/analysis.js'
import type { Layout, Point } from '../model/layout.js'
import type { Highlights } from '../model/highlights.js'
import type { DrawnNode, Outline } from '../model/outline.js'
import { curveThrough, type Drawing, NODE_HEIGHT, START_SIZE, widthOf } from '../model/layout-input.js'
import { select, selected } from '../state/selection.js'
import { Icon, TypeIcon } from './Icon.js'
import { moveFocusByArrows } from './roving-focus.js'

interface Props {
  readonly outline: Outline
  readonly drawing: Drawing
  readonly layout: Layout
  readonly marks: Highlights
  readonly findings: readonly PlacedFinding[]
}

const placed = ({ x, y }: Point): Record<string, string> => ({ left: `${x}px`, top: `${y}px` })

function Edges({ drawing, layout, marks }: Props): VNode {
  const edges = layout.edges.map(({ points, label }, index) => {
    const edge = drawing.edges[index]
    const taken = edge ? marks.isTaken(edge) : marks.nodes.size > 0
    return { points, at: label, label: edge?.label, kind: edge?.kind ?? 'next', look: taken ? 'taken' : 'untaken' }
  })
  return (
    <>
      <svg class="edges" width={layout.width} height={layout.height} aria-hidden="true">
        {['taken', 'untaken'].map((look) => (
          <marker
            key={look}
            id={look}
            class={look}
            viewBox="0 0 8 8"
            refX="7"
            refY="4"
            markerWidth="8"
            markerHeight="8"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path d="M0 .5 8 4 0 7.5z" />
          </marker>
        ))}
        {edges.map(({ points, kind, look }, index) => (
          <path key={index} class={`edge to-${kind} ${look}`} d={curveThrough(points)} marker-end={`url(#${look})`} />
        ))}
        <circle cx={layout.nodes[0]?.x} cy={layout.nodes[0]?.y} r={START_SIZE / 2} />
      </svg>
      {edges.map(
        ({ at, label, look }, index) =>
          label && (
            <span key={index} class={`edge-label ${look}`} style={placed(at)} title={label} aria-hidden="true">
              {label}
            </span>
          ),
      )}
    </>
  )
}

interface NodeProps extends Pick<Props, 'marks' | 'drawing'> {
  readonly node: DrawnNode
  readonly at: Point
  readonly severity: PlacedFinding['severity'] | undefined
  readonly isTabStop: boolean
}

function NodeBox({ node: { name, facts }, at, marks, drawing, severity, isTabStop }: NodeProps): VNode {
  const [mark, visits] = [marks.nodes.get(name), marks.visits.get(name) ?? 0]
  const exits = drawing.edges.filter(({ from }) => from === name).map(({ to, label }) => `${label} to ${to}`.trim())
  const told = [visits > 0 && counted(visits, 'visit'), severity && `has ${severity}s`, ...exits]
  return (
    <button
      type="button"
      class="node"
      data-mark={mark}
      style={{ ...placed(at), width: `${widthOf(name, facts.type)}px`, height: `${NODE_HEIGHT}px` }}
      title={name}
      aria-description={told.filter(Boolean).join('; ')}
      aria-pressed={selected.value === name}
      tabIndex={isTabStop ? 0 : -1}
      onClick={() => select(name)}
    >
      <TypeIcon type={facts.type} />
      <span class="names">
        <b>{name}</b>
        <small>{facts.type}</small>
      </span>
      {mark && (
        <span class="flag">{mark !== 'visited' ? mark : visits > 1 ? `×${visits}` : <Icon name="check" />}</span>
      )}
      {severity && (
        <span class={`fault ${severity}`}>
          <Icon name={severity} />
        </span>
      )}
    </button>
  )
}

export function GraphDrawing(props: Props): VNode {
  const { outline, drawing, layout, marks, findings } = props
  const group = useRef<HTMLDivElement>(null)
  const reveal = (selector: string): void =>
    group.current?.querySelector(selector)?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
  useEffect(() => reveal('circle'), [])
  useEffect(() => reveal('[data-mark]:not([data-mark=visited])'), [marks.current, layout])
  useEffect(() => reveal('[aria-pressed=true]'), [selected.value, layout])
  // Errors are listed first, so they win.
  const severities = useMemo(
    () => new Map(findings.toReversed().map(({ node, severity }) => [node, severity])),
    [findings],
  )
  const tabStop = drawing.names.find((name) => name === selected.value) ?? drawing.names[0]
  return (
    <div ref={group} role="group" aria-label="Nodes" onKeyDown={moveFocusByArrows('.node')}>
      <Edges {...props} />
      {drawing.names.map((name, index) => {
        const [node, at] = [outline.nodes.get(name), layout.nodes[index + 1]]
        const own = { marks, drawing, severity: severities.get(name), isTabStop: name === tabStop }
        return node && at && <NodeBox key={name} node={node} at={at} {...own} />
      })}
    </div>
  )
}
