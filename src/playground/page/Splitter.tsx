import type { VNode } from 'preact'
import { useState } from 'preact/hooks'

interface Props {
  readonly side: 'left' | 'right'
  readonly label: string
  /** The column's share of the window's width, in percent. */
  readonly usual: number
}

const [LEAST, MOST] = [20, 45]
const KEYS: Readonly<Record<string, number>> = { ArrowLeft: -2, ArrowRight: 2 }

/** The edge of a side column, which is moved by dragging it or with the arrows. */
export function Splitter({ side, label, usual }: Props): VNode {
  const [share, setShare] = useState(usual)
  const edge = side === 'left' ? share : 100 - share
  function moveTo(percent: number): void {
    const wanted = Math.round(10 * (side === 'left' ? percent : 100 - percent)) / 10
    const allowed = Math.min(MOST, Math.max(LEAST, wanted))
    document.documentElement.style.setProperty(`--${side}-share`, `${allowed}%`)
    setShare(allowed)
  }
  return (
    <div
      class="splitter"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={share}
      onKeyDown={({ key }) => KEYS[key] && moveTo(edge + KEYS[key])}
      onPointerDown={(event) => (event.preventDefault(), event.currentTarget.setPointerCapture(event.pointerId))}
      onPointerMove={({ currentTarget, pointerId, clientX }) =>
        currentTarget.hasPointerCapture(pointerId) && moveTo((100 * clientX) / innerWidth)
      }
    />
  )
}
