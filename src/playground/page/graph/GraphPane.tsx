import type { VNode } from 'preact'
import { useEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { Box } from '../../model/geometry.js'
import { highlightRun } from '../../model/highlights.js'
import type { Outline } from '../../model/outline.js'
import type { Scene } from '../../model/scene.js'
import { selected } from '../../state/selection.js'
import { timeline } from '../../state/session.js'
import { drawn, isStale, key } from '../../state/workspace.js'
import { Button } from '../Button.js'
import { Drawing, MOST_DETAILED } from './Drawing.js'
import { FindNode } from './FindNode.js'
import { useCamera } from './use-camera.js'
import { useScene } from './use-scene.js'

const ZOOM_STEP = 1.4
/** The drawn area grows by whole tiles, so that most of a pan renders nothing anew. */
const TILE = 400

const EVERYWHERE: Box = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity }

const roundOutwards = ({ left, top, right, bottom }: Box): Box => ({
  left: Math.floor(left / TILE) * TILE,
  top: Math.floor(top / TILE) * TILE,
  right: Math.ceil(right / TILE) * TILE,
  bottom: Math.ceil(bottom / TILE) * TILE,
})

function Viewport({ outline, scene }: { readonly outline: Outline; readonly scene: Scene }): VNode {
  const port = useRef<HTMLDivElement>(null)
  const camera = useCamera(port, scene)
  const highlights = useMemo(() => highlightRun(outline, timeline.value), [outline, timeline.value])
  const [found, setFound] = useState<string | undefined>(undefined)

  function reveal(name: string | undefined, readable?: boolean): void {
    const box = scene.nodes.get(name ?? '')
    if (box) camera.reveal(box, readable)
  }
  useEffect(() => reveal(highlights.current), [highlights.current])
  useEffect(() => reveal(selected.value), [selected.value])

  const area = scene.nodes.size <= MOST_DETAILED ? EVERYWHERE : roundOutwards(camera.view)
  const drawing = useMemo(
    () => <Drawing outline={outline} scene={scene} area={area} highlights={highlights} found={found} />,
    [outline, scene, highlights, found, area.left, area.top, area.right, area.bottom],
  )
  const { x, y, k } = camera.transform
  return (
    <>
      <div class="bar">
        <FindNode outline={outline} found={found} onFound={(name) => (setFound(name), reveal(name, true))} />
        <Button icon="minus" look="quiet" label="Zoom out" repeats onClick={() => camera.zoomBy(1 / ZOOM_STEP)} />
        <Button icon="fit" look="quiet" label="Fit the graph" onClick={camera.fit} />
        <Button icon="plus" look="quiet" label="Zoom in" repeats onClick={() => camera.zoomBy(ZOOM_STEP)} />
      </div>
      {isStale.value && <p class="banner">The text has errors. This is the last graph that could be drawn.</p>}
      <div
        class="viewport"
        ref={port}
        onKeyUp={({ key, target }) => key === 'Tab' && target instanceof HTMLElement && reveal(target.title)}
      >
        <div class="drawing" style={{ transform: `translate(${x}px, ${y}px) scale(${k})`, '--scale': k }}>
          {drawing}
        </div>
      </div>
    </>
  )
}

function Graph({ outline }: { readonly outline: Outline }): VNode {
  const scene = useScene(outline)
  return scene ? <Viewport outline={outline} scene={scene} /> : <p class="empty">Drawing…</p>
}

export function GraphPane(): VNode {
  const outline = drawn.value?.outline
  return (
    <section class={`pane graph ${isStale.value ? 'stale' : ''}`} aria-label="Graph">
      {outline ? (
        <Graph key={key.value} outline={outline} />
      ) : (
        <p class="empty">There is no graph to draw yet. See Findings.</p>
      )}
    </section>
  )
}
