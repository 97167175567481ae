import type { VNode } from 'preact'
import { curveThrough, type Point } from '../../model/geometry.js'
import type { Highlights } from '../../model/highlights.js'
import { type PlacedEdge, START_SIZE } from '../../model/scene.js'
import { addTo } from '../../../value/lists.js'

/** Of more edges than this, those that look alike are drawn as one path, with no arrowheads and no labels. */
const MOST_DETAILED = 1500

interface Props {
  readonly start: Point
  readonly edges: readonly PlacedEdge[]
  readonly highlights: Highlights
}

export function Edges({ start, edges, highlights }: Props): VNode {
  const isDetailed = edges.length <= MOST_DETAILED
  const drawn = edges.map(({ edge, points, label: at }) => {
    const look = (edge ? highlights.isTaken(edge) : highlights.nodes.size > 0) ? 'taken' : 'untaken'
    return {
      look,
      classes: `edge to-${edge?.kind ?? 'next'} ${look}`,
      path: curveThrough(points),
      at,
      label: edge?.label,
    }
  })
  const merged = new Map<string, string[]>()
  if (!isDetailed) for (const { classes, path } of drawn) addTo(merged, classes, path)
  const detailed = isDetailed ? drawn : []
  return (
    <>
      <svg class="edges" aria-hidden="true">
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
        {detailed.map(({ classes, path, look }, index) => (
          <path key={index} class={classes} d={path} marker-end={`url(#${look})`} />
        ))}
        {[...merged].map(([classes, paths]) => (
          <path key={classes} class={classes} d={paths.join('')} />
        ))}
        <circle cx={start.x} cy={start.y} r={START_SIZE / 2} />
      </svg>
      {detailed.map(
        ({ at, label, look }, index) =>
          label && (
            <span
              key={index}
              class={`edge-label ${look}`}
              style={{ left: `${at.x}px`, top: `${at.y}px` }}
              aria-hidden="true"
            >
              {label}
            </span>
          ),
      )}
    </>
  )
}
