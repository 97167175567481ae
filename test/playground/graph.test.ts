import fc from 'fast-check'
import { expect, test } from 'vitest'
import { analyse } from '../../src/playground/model/analysis.js'
import { layOutWithDagre } from '../../src/playground/model/dagre-layout.js'
import { overlap } from '../../src/playground/model/geometry.js'
import { searchNodes } from '../../src/playground/model/outline.js'
import { layOutInRows } from '../../src/playground/model/row-layout.js'
import { buildScene, prepareDrawing } from '../../src/playground/model/scene.js'

const outlineOf = (nodes) =>
  analyse({ name: 'a.json', text: JSON.stringify({ stepfold: 1, nodes }), children: [] }).outline
const joins = (targets) =>
  targets.map((next, index) => ({ id: `n${index}`, type: 'join', next: next.map((to) => `n${to}`) }))

function draw(nodes, layOut) {
  const drawing = prepareDrawing(outlineOf(nodes), (text) => 10 * text.length)
  return buildScene(drawing, layOut(drawing.input))
}

test.each([
  [50, layOutWithDagre],
  [5000, layOutInRows],
])('a chain of %i is laid out whole, from top to bottom', (length, layOut) => {
  const { nodes } = draw(joins(Array.from({ length }, (_, index) => (index + 1 < length ? [index + 1] : []))), layOut)
  const boxes = [...nodes.values()]
  expect(boxes).toHaveLength(length)
  expect(boxes.slice(1).every(({ top }, index) => top > boxes[index].bottom)).toBe(true)
})

test('in rows, whatever the edges, no two nodes overlap and all lie within the drawing', () => {
  const targets = fc.array(fc.uniqueArray(fc.nat(9), { maxLength: 3 }), { minLength: 10, maxLength: 10 })
  const property = fc.property(targets, (lists) => {
    const { nodes, width, height } = draw(joins(lists), layOutInRows)
    const boxes = [...nodes.values()]
    expect(boxes.filter((box) => boxes.some((other) => other !== box && overlap(box, other)))).toEqual([])
    expect(
      boxes.filter(({ left, top, right, bottom }) => left < 0 || top < 0 || right > width || bottom > height),
    ).toEqual([])
  })
  fc.assert(property, { seed: 1, numRuns: 40 })
})

test('a node is as wide as its whole name', () => {
  const id = 'long_'.repeat(20)
  const { left, right } = draw([{ id, type: 'stop' }], layOutInRows).nodes.get(id)
  expect(right - left).toBeGreaterThan(10 * id.length)
})

test('a search lists the exact name, then other names, then types', () => {
  const outline = outlineOf([
    { id: 'end', type: 'stop' },
    { id: 'stopper', type: 'join' },
    { id: 'Stop', type: 'join' },
  ])
  expect([searchNodes(outline, ' stop'), searchNodes(outline, '')]).toEqual([['Stop', 'stopper', 'end'], []])
})
