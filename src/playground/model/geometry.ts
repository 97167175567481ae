// What a layout is given and what it gives, and the shapes that are drawn from it.

export interface Point {
  readonly x: number
  readonly y: number
}

export interface Size {
  readonly width: number
  readonly height: number
}

/** Edges name nodes by their index. `label` is the room that an edge's label needs. */
export interface LayoutInput {
  readonly nodes: readonly Size[]
  readonly edges: readonly { readonly from: number; readonly to: number; readonly label: Size }[]
}

/** In the order of the input. A node's point, and a label's, is its centre. */
export interface Layout extends Size {
  readonly nodes: readonly Point[]
  readonly edges: readonly { readonly points: readonly Point[]; readonly label: Point }[]
}

export interface Box {
  readonly left: number
  readonly top: number
  readonly right: number
  readonly bottom: number
}

export const boxAround = ({ x, y }: Point, { width, height }: Size): Box => ({
  left: x - width / 2,
  top: y - height / 2,
  right: x + width / 2,
  bottom: y + height / 2,
})

export function boundPoints(points: readonly Point[]): Box {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)]
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) }
}

export const overlap = (a: Box, b: Box): boolean =>
  a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom

/** An SVG path from the first point to the last, rounded at each one between. */
export function curveThrough(points: readonly Point[]): string {
  const pieces = points.map(({ x, y }, index) => {
    const [before, after] = [points[index - 1], points[index + 1]]
    if (!before || !after) return `${before ? 'L' : 'M'}${x},${y}`
    return `L${(before.x + x) / 2},${(before.y + y) / 2}Q${x},${y} ${(after.x + x) / 2},${(after.y + y) / 2}`
  })
  return pieces.join('')
}
