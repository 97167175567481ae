import * as E from 'fp-ts/lib/Either.js'
import type { VNode } from 'preact'
import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { Layout, LayoutInput } from '../model/layout.js'
import { highlightRun } from '../model/highlights.js'
import { around, type Outline } from '../model/outline.js'
import { type Drawing, prepareDrawing } from '../model/layout-input.js'
import { createWorkerRunner } from '../state/worker-runner.js'
import { selected } from '../state/selection.js'
import { timeline } from '../state/session.js'
import { analysis, drawn, isStale, key } from '../state/workspace.js'
import { GraphDrawing } from './GraphDrawing.js'
import { Viewport } from './Viewport.js'

const MOST_DRAWN = 150

const layOut = createWorkerRunner<LayoutInput, Layout>('layout.js')

/** The latest layout, with the drawing that it is of. The one before stays until the next is ready. */
function useLayout(drawing: Drawing): E.Either<string, { drawing: Drawing; layout: Layout }> | undefined {
  const [laid, setLaid] = useState<ReturnType<typeof useLayout>>(undefined)
  useEffect(
    () => layOut(drawing.sketch, (result) => setLaid(E.map((layout: Layout) => ({ drawing, layout }))(result))),
    [useMemo(() => JSON.stringify(drawing), [drawing])],
  )
  return laid
}

/** The node around which part of a big graph is drawn. It moves only when what was last pointed at is out of sight. */
function useCentre(outline: Outline, current: string | undefined): string | undefined {
  const centre = useRef<string | undefined>(undefined)
  for (const name of [current, selected.value])
    useMemo(() => {
      if (name !== undefined && !around(outline, centre.current, MOST_DRAWN).has(name)) centre.current = name
    }, [name])
  return centre.current
}

function Graph({ outline }: { readonly outline: Outline }): VNode {
  const marks = useMemo(() => highlightRun(outline, timeline.value), [outline, timeline.value])
  const centre = useCentre(outline, marks.current)
  const laid = useLayout(useMemo(() => prepareDrawing(outline, around(outline, centre, MOST_DRAWN)), [outline, centre]))
  if (!laid) return <p class="empty">Drawing…</p>
  if (E.isLeft(laid)) return <p class="empty">The graph could not be drawn: {laid.left}. The workflow still runs.</p>
  const { drawing, layout } = laid.right
  return (
    <>
      <Viewport width={layout.width} height={layout.height}>
        <GraphDrawing
          outline={outline}
          drawing={drawing}
          layout={layout}
          marks={marks}
          findings={analysis.value.findings}
        />
      </Viewport>
      {(isStale.value || outline.nodes.size > MOST_DRAWN) && (
        <p class="graph-note">
          {isStale.value
            ? 'The text has errors. This is the last graph that could be drawn.'
            : `Showing ${MOST_DRAWN} of ${outline.nodes.size} nodes, around the run or the selected node.`}
        </p>
      )}
    </>
  )
}

export function GraphPane(): VNode {
  const outline = drawn.value?.outline
  return (
    <section class={`graph ${isStale.value ? 'stale' : ''}`} aria-label="Graph">
      {outline ? (
        <Graph key={key.value} outline={outline} />
      ) : (
        <p class="empty">There is no graph to draw yet. See Findings.</p>
      )}
    </section>
  )
}
