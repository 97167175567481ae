// Pan and zoom, by d3-zoom: dragging, the wheel, pinching, and the moves that the page makes itself.
import { pointer, select } from 'd3-selection'
import { type D3ZoomEvent, zoom, zoomIdentity, type ZoomTransform, zoomTransform } from 'd3-zoom'
import type { RefObject } from 'preact'
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { Box, Point, Size } from '../../model/geometry.js'

/** Below this scale a name is hard to read, so a larger graph opens at its start and not whole. */
const READABLE = 0.7
const [LARGEST_FIT, LARGEST] = [1.1, 2.5]
/** The room, in pixels, that is left around a node when it is brought into view. */
const CLEARANCE = 48

export interface Camera {
  readonly transform: ZoomTransform
  /** The part of the drawing that is in view. */
  readonly view: Box
  readonly zoomBy: (factor: number) => void
  readonly fit: () => void
  /** Pans as little as it takes to show a box. With `readable`, it zooms in on one that is too small to read. */
  readonly reveal: (box: Box, readable?: boolean) => void
}

const measure = ({ clientWidth, clientHeight }: Element): Size => ({ width: clientWidth, height: clientHeight })

const findFittingScale = (room: Size, drawing: Size): number =>
  Math.min(room.width / drawing.width, room.height / drawing.height, LARGEST_FIT)

/** How far a range must move to lie within 0 to `room`. If it cannot, its beginning is shown. */
const findShift = (from: number, to: number, room: number): number =>
  Math.max(CLEARANCE - from, Math.min(0, room - CLEARANCE - to))

export function useCamera(port: RefObject<HTMLDivElement | null>, drawing: Size & { readonly start: Point }): Camera {
  const [transform, setTransform] = useState(zoomIdentity)
  const [room, setRoom] = useState<Size>({ width: 0, height: 0 })
  /** Until the user moves the view, it follows the size of the pane and of the drawing. */
  const isMoved = useRef(false)
  const behaviour = useMemo(
    () =>
      zoom<HTMLDivElement, unknown>()
        .clickDistance(4)
        .filter((event: MouseEvent) => (event.type === 'wheel' ? event.ctrlKey || event.metaKey : !event.button))
        .wheelDelta((event: WheelEvent) => -Math.max(-25, Math.min(25, event.deltaY)) / 100)
        .on('zoom', (event: D3ZoomEvent<HTMLDivElement, unknown>) => {
          if (event.sourceEvent) isMoved.current = true
          setTransform(event.transform)
        }),
    [],
  )

  /** Puts a point of the drawing in the middle, as far as the drawing's edges allow. */
  function lookAt({ x, y }: Point, scale: number): void {
    if (!port.current) return
    behaviour.scaleTo(select(port.current), scale)
    behaviour.translateTo(select(port.current), x, y)
  }

  useLayoutEffect(() => {
    const element = port.current
    if (!element) return undefined
    // A double click on the background zooms in there, at once to a scale that can be read.
    select(element)
      .call(behaviour)
      .on('dblclick.zoom', (event: MouseEvent) => {
        if (event.target instanceof Element && event.target.closest('button')) return
        isMoved.current = true
        behaviour.scaleTo(select(element), Math.max(1, 1.5 * zoomTransform(element).k), pointer(event, element))
      })
    // The wheel alone pans, unless the page itself needs it for scrolling.
    select(element).on(
      'wheel.pan',
      (event: WheelEvent) => {
        if (event.defaultPrevented || document.documentElement.scrollHeight > innerHeight) return
        event.preventDefault()
        isMoved.current = true
        const { k } = zoomTransform(element)
        behaviour.translateBy(select(element), -event.deltaX / k, -event.deltaY / k)
      },
      { passive: false },
    )
    const observer = new ResizeObserver(() => setRoom(measure(element)))
    observer.observe(element)
    setRoom(measure(element))
    return () => observer.disconnect()
  }, [])

  const fitting = findFittingScale(room, drawing)
  const middle = { x: drawing.width / 2, y: drawing.height / 2 }
  useLayoutEffect(() => {
    if (fitting <= 0 || !port.current) return
    behaviour.scaleExtent([Math.min(fitting, 0.25), LARGEST]).translateExtent([
      [0, 0],
      [drawing.width, drawing.height],
    ])
    if (isMoved.current) behaviour.translateBy(select(port.current), 0, 0)
    else lookAt(fitting < READABLE ? drawing.start : middle, Math.max(fitting, READABLE))
  }, [room, drawing])

  const [left, top] = transform.invert([0, 0])
  const [right, bottom] = transform.invert([room.width, room.height])
  return {
    transform,
    view: { left, top, right, bottom },
    zoomBy(factor) {
      isMoved.current = true
      if (port.current) behaviour.scaleBy(select(port.current), factor)
    },
    fit() {
      isMoved.current = true
      lookAt(middle, fitting)
    },
    reveal(box, readable) {
      if (!port.current) return
      const [now, { width, height }] = [zoomTransform(port.current), measure(port.current)]
      const dx = findShift(now.applyX(box.left), now.applyX(box.right), width)
      const dy = findShift(now.applyY(box.top), now.applyY(box.bottom), height)
      const zoomsIn = readable === true && now.k < READABLE
      const isFar = Math.abs(dx) > width / 2 || Math.abs(dy) > height / 2
      if (zoomsIn || isFar)
        lookAt({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 }, zoomsIn ? 1 : now.k)
      else behaviour.translateBy(select(port.current), dx / now.k, dy / now.k)
      isMoved.current ||= zoomTransform(port.current).toString() !== now.toString()
    },
  }
}
