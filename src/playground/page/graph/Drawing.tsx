import type { VNode } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import { addTo } from '../../../value/lists.js'
import { type Box, overlap } from '../../model/geometry.js'
import type { Highlights } from '../../model/highlights.js'
import type { DrawnEdge, Outline } from '../../model/outline.js'
import type { Scene } from '../../model/scene.js'
import { select, selected } from '../../state/selection.js'
import { analysis } from '../../state/workspace.js'
import { findArrowTarget } from '../roving-focus.js'
import { Edges } from './Edges.js'
import { NodeBox } from './NodeBox.js'

/** More nodes than this in view are too small to read, so they are drawn as plain shapes. */
export const MOST_DETAILED = 400

interface Props {
  readonly outline: Outline
  readonly scene: Scene
  /** Only what lies in this area is put in the page. */
  readonly area: Box
  readonly highlights: Highlights
  readonly found: string | undefined
}

const traceBox = ({ left, top, right, bottom }: Box): string => `M${left},${top}H${right}V${bottom}H${left}z`

export function Drawing({ outline, scene, area, highlights, found }: Props): VNode {
  const { findings } = analysis.value
  // Errors are listed first, so they win.
  const severities = useMemo(
    () => new Map(findings.toReversed().map(({ node, severity }) => [node, severity])),
    [findings],
  )
  const exits = useMemo(() => {
    const byNode = new Map<string, DrawnEdge[]>()
    for (const edge of outline.edges) addTo(byNode, edge.from, edge)
    return byNode
  }, [outline])

  const names = [...scene.nodes.keys()]
  const tabStop = scene.nodes.has(selected.value ?? '') ? selected.value : names[0]
  const group = useRef<HTMLDivElement>(null)
  const wantsFocus = useRef(false)
  // The next node may not be in the page yet, so it takes the focus after the render.
  function moveSelection(event: KeyboardEvent): void {
    const next = findArrowTarget(event, names, names.indexOf(tabStop ?? ''))
    wantsFocus.current = next !== undefined
    if (next !== undefined) select(next)
  }
  useLayoutEffect(() => {
    if (wantsFocus.current) group.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true })
    wantsFocus.current = false
  })

  const inView = [...scene.nodes].filter(([, box]) => overlap(box, area))
  const isDetailed = inView.length <= MOST_DETAILED
  const landmarks = [selected.value, highlights.current].map((name) => scene.nodes.get(name ?? ''))
  const boxes = [...scene.nodes].filter(([name, box]) => name === tabStop || (isDetailed && overlap(box, area)))
  return (
    <div ref={group} role="group" aria-label="Nodes" onKeyDown={moveSelection}>
      <Edges start={scene.start} edges={scene.edges.filter(({ box }) => overlap(box, area))} highlights={highlights} />
      {!isDetailed && (
        <svg class="shapes" aria-hidden="true">
          <path d={inView.map(([, box]) => traceBox(box)).join('')} />
          {landmarks.map((box, index) => box && <path key={index} class="landmark" d={traceBox(box)} />)}
        </svg>
      )}
      {boxes.map(([name, box]) => {
        const node = outline.nodes.get(name)
        const marks = {
          highlights,
          severity: severities.get(name),
          isFound: name === found,
          isTabStop: name === tabStop,
        }
        return node && <NodeBox key={name} node={node} box={box} exits={exits.get(name) ?? []} {...marks} />
      })}
    </div>
  )
}
