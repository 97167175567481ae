// Small graphs of any shape, in which a few fields are written and read by many nodes.
import fc from 'fast-check'
import { loadWithFindings } from '../../src/api/load.js'

const vertex = fc.record({
  kind: fc.constantFrom('set', 'set', 'set', 'choice', 'choice', 'loop', 'risky'),
  writes: fc.constantFrom(undefined, undefined, 'x', 'y', 'z'),
  reads: fc.constantFrom(undefined, 'x', 'y', 'z'),
  first: fc.array(fc.nat(20), { maxLength: 2 }),
  second: fc.array(fc.nat(20), { maxLength: 2 }),
  back: fc.constantFrom(false, false, false, true),
})

/** `cycles` is `none`, `loops` (only a loop's `continue` leads back) or `any`. */
function documentOf(vertices, { cycles, starts, reading }) {
  const ids = vertices.map((_, index) => `n${index}`)
  const nodes = vertices.map(({ kind, writes, reads, first, second, back }, index) => {
    const id = ids[index]
    const among = (choices, offsets) => [
      ...new Set(offsets.flatMap((offset) => choices[offset % choices.length] ?? [])),
    ]
    const onward = (offsets) => among(cycles === 'any' && back ? ids : ids.slice(index + 1, index + 5), offsets)
    const text = reading && reads ? `<{{${reads}}}>` : 'text'
    const set = { [writes ?? `own_${id}`]: text }
    if (kind === 'set') return { id, type: 'set_state', set, next: onward([0, ...first].slice(-2)) }
    if (kind === 'risky') return { id, type: 'llm', prompt: text, set, next: onward(first), on_error: onward(second) }
    if (kind === 'loop' && cycles !== 'none') {
      const next = {
        continue: among(ids, [index + 1, ...first].slice(-2)),
        exit: onward(second),
        exhausted: onward(second),
      }
      return { id, type: 'loop', max_steps: 2, next }
    }
    return { id, type: 'decide', prompt: text, choices: ['a', 'b'], next: { a: onward(first), b: onward(second) } }
  })
  return { stepfold: 1, start: ids.slice(0, starts), limits: { max_steps: 40 }, nodes }
}

export const documents = ({ cycles = ['none', 'loops', 'any'], reading = false } = {}) =>
  fc
    .tuple(
      fc.array(vertex, { minLength: 3, maxLength: 10, size: 'max' }),
      fc.record({
        cycles: fc.constantFrom(...cycles),
        starts: fc.constantFrom(1, 1, 2),
        reading: fc.constant(reading),
      }),
    )
    .map(([vertices, options]) => documentOf(vertices, options))

export const graphOf = (document) => loadWithFindings(document, {}).graph
