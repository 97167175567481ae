import type { ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Size } from '../model/layout.js'
import { Button } from './Button.js'

/** Below this a name is hard to read, so a larger graph scrolls until the user asks to see it all. */
const SMALLEST_UNASKED = 0.7
const LARGEST_UNASKED = 1.1

/** A drawing that can be scrolled, dragged and zoomed. */
export function Viewport({ width, height, children }: Size & { readonly children: ComponentChildren }): VNode {
  const port = useRef<HTMLDivElement>(null)
  const [room, setRoom] = useState<Size>({ width, height })
  const [zoom, setZoom] = useState<number | undefined>(undefined)
  useLayoutEffect(() => {
    const element = port.current
    if (!element) return undefined
    const measure = (): void => setRoom({ width: element.offsetWidth, height: element.offsetHeight })
    const observer = new ResizeObserver(measure)
    observer.observe(element)
    measure()
    return () => observer.disconnect()
  }, [])

  const fitting = Math.min((room.width - 2) / width, (room.height - 2) / height, LARGEST_UNASKED)
  const scale = zoom ?? Math.max(fitting, SMALLEST_UNASKED)
  const zoomBy = (factor: number): void => setZoom(Math.min(2, Math.max(Math.min(fitting, 0.2), scale * factor)))

  function drag(event: PointerEvent): void {
    if (event.buttons === 1 && event.pointerType === 'mouse') port.current?.scrollBy(-event.movementX, -event.movementY)
  }
  function pinch(event: WheelEvent): void {
    if (!event.ctrlKey) return
    event.preventDefault()
    zoomBy(event.deltaY < 0 ? 1.08 : 1 / 1.08)
  }

  return (
    <>
      <div class="viewport" ref={port} tabIndex={-1} onPointerMove={drag} onWheel={pinch}>
        <div class="sheet" style={{ width: `${width * scale}px`, height: `${height * scale}px` }}>
          <div class="drawing" style={{ width: `${width}px`, height: `${height}px`, transform: `scale(${scale})` }}>
            {children}
          </div>
        </div>
      </div>
      <div class="zoom">
        <Button icon="minus" look="quiet" label="Zoom out" onClick={() => zoomBy(1 / 1.2)} />
        <Button icon="fit" look="quiet" label="Fit the graph" onClick={() => setZoom(fitting)} />
        <Button icon="plus" look="quiet" label="Zoom in" onClick={() => zoomBy(1.2)} />
      </div>
    </>
  )
}
