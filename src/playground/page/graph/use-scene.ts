// Lays out an outline: with dagre in a worker, or in rows where dagre would take too long.
import * as E from 'fp-ts/lib/Either.js'
import { useEffect, useMemo, useState } from 'preact/hooks'
import type { Layout, LayoutInput } from '../../model/geometry.js'
import type { Outline } from '../../model/outline.js'
import { layOutInRows } from '../../model/row-layout.js'
import { buildScene, type MeasureText, prepareDrawing, type Scene } from '../../model/scene.js'
import { createWorkerRunner } from '../../state/worker-runner.js'

const MOST_EDGES_FOR_DAGRE = 600
const DAGRE_SECONDS = 8

const runDagre = createWorkerRunner<LayoutInput, Layout>('layout.js', DAGRE_SECONDS)

/** The fonts are those of `.names` and `.edge-label` in graph.css. */
function createMeasure(): MeasureText {
  const context = document.createElement('canvas').getContext('2d')
  const family = getComputedStyle(document.body).fontFamily
  return (text, role) => {
    if (!context) return 9 * text.length
    context.font = `${role === 'name' ? '600 13px' : '11px'} ${family}`
    return context.measureText(text).width
  }
}

/** The scene before stays until the next is ready. */
export function useScene(outline: Outline): Scene | undefined {
  const drawing = useMemo(() => prepareDrawing(outline, createMeasure()), [outline])
  const [scene, setScene] = useState<Scene | undefined>(undefined)
  useEffect(() => {
    const { input } = drawing
    const show = (layout: Layout): void => setScene(buildScene(drawing, layout))
    if (Math.max(input.edges.length, input.nodes.length) > MOST_EDGES_FOR_DAGRE) return show(layOutInRows(input))
    return runDagre(input, (result) => show(E.isRight(result) ? result.right : layOutInRows(input)))
  }, [useMemo(() => JSON.stringify(drawing), [drawing])])
  return scene
}
