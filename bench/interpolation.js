import { load, orThrow, start } from '../dist/api/index.js'
import { parseTemplate } from '../dist/api/native-template.js'
import { ENGINES, spell } from './engines.js'
import { countingTo } from './loop.js'
import { expectEqual, race, repeating, sink } from './measure.js'
import { STATES, WORKLOADS } from './workloads.js'

/** The engines that can render the template, with its text in their syntax. */
function entrants({ source, literal, written = {} }, states) {
  const parts = parseTemplate(source)
  const expected = states.map(literal ?? ENGINES.stepfold.prepare(source))
  return Object.entries(ENGINES).flatMap(([name, engine]) => {
    const text = written[name] ?? spell(engine, source, parts)
    if (text === undefined) return []
    try {
      const fill = engine.prepare(text)
      expectEqual(
        name,
        states.map((state) => fill(state)),
        expected,
      )
      return [{ name, engine, text }]
    } catch (error) {
      // A user's own template may use what a peer prints otherwise, such as a missing value.
      if (literal) throw error
      console.error(`${name} is left out: it does not give the same text.`)
      return []
    }
  })
}

// Counting the bytes flattens the string, as sending it would.
const rendering = (fill, states) => repeating((index) => Buffer.byteLength(fill(states[index % states.length])))

let unseen = 0

export async function interpolation(workloads = WORKLOADS, states = STATES) {
  const [warm, cold] = [{}, {}]
  for (const [work, workload] of Object.entries(workloads)) {
    const engines = entrants(workload, states)
    const limit = workload.literal ? { literal: rendering(workload.literal, states) } : {}
    warm[work] = await race({
      ...limit,
      ...Object.fromEntries(engines.map(({ name, engine, text }) => [name, rendering(engine.prepare(text), states)])),
    })
    const fresh = ({ name, engine, text }) => [
      name,
      rendering((state) => engine.prepare(`${text} ${unseen++}`)(state), states),
    ]
    cold[work] = await race(Object.fromEntries(engines.map(fresh)), { rounds: 15 })
  }
  return { warm, cold }
}

/**
 * A loop prints an unchanged 5 KB value on each pass: once, and 21 times. The difference is the cost of 20 printings
 * apart from the steps around them. Each text is consumed, as the literal's is.
 */
export async function reprinting() {
  const { source, literal } = WORKLOADS.json
  const passes = 1000
  const input = { record: STATES[0].record, n: 0 }
  function onEvent({ visits }) {
    for (const { value } of visits[0].writes) if (typeof value === 'string') sink.total += Buffer.byteLength(value)
  }
  function looping(printings) {
    const texts = Object.fromEntries(Array.from({ length: printings }, (_, index) => [`text${index}`, source]))
    const nodes = [
      { id: 'print', type: 'set_state', set: { ...texts, n: '{{n | plus(1)}}' }, next: 'again' },
      countingTo(passes, 'print'),
    ]
    const program = orThrow(load({ stepfold: 1, nodes }))
    expectEqual('stepfold', orThrow(start(program, input)).state.text0, literal(input))
    return repeating(() => start(program, input, { onEvent }).right.state.n)
  }
  const timed = await race(
    { literal: rendering(literal, [input]), once: looping(1), often: looping(21) },
    { rounds: 15 },
  )
  return {
    literal: timed.literal.median,
    pass: timed.once.median / passes,
    printing: (timed.often.median - timed.once.median) / passes / 20,
  }
}
