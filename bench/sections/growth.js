// How time grows when the work is ten times the size.
import { explore as explorePrograms, load, orThrow, resume, start } from '../../dist/api/index.js'
import { expectEqual, race, ratioOf, repeating, summary } from '../measure.js'
import { scored } from '../workloads/conditions.js'
import { RUNS, SHAPES, toRunnable } from '../workloads/graphs.js'
import { countingTo } from '../workloads/loop.js'

const count = (size) => size.toLocaleString('en')

/** `prepare` is given a size, and gives the function that is timed. */
async function measureGrowth(name, size, prepare) {
  const times = await race(
    { small: repeating(prepare(size)), large: repeating(prepare(10 * size)) },
    { rounds: 5, roundMs: 20 },
  )
  const work = `${name}: ${count(10 * size)} over ${count(size)}`
  return { work, value: ratioOf(times, 'large', 'small'), atMost: 15, milliseconds: times.large.median / 1000 }
}

const answerFirst = (program, run) => resume(program, run, { [run.pending[0].id]: { ok: 'An answer.' } }).right

function prepareAppending(passes, withRoute) {
  const route = { id: 'pick', type: 'route', predicate: 'pick', choices: ['on'], next: { on: 'again' } }
  const document = {
    stepfold: 1,
    state: { n: { type: 'integer', reducer: 'add' }, list: { type: 'list', reducer: 'append' } },
    nodes: [
      {
        id: 'ask',
        type: 'llm',
        prompt: '{{n}}',
        set: { n: 1, list: '{{answer}}' },
        next: withRoute ? 'pick' : 'again',
      },
      ...(withRoute ? [route] : []),
      countingTo(passes, 'ask'),
    ],
  }
  const program = orThrow(load(document, { predicates: { pick: () => 'on' } }))
  return () => {
    let run = start(program).right
    while (run.status === 'waiting') run = answerFirst(program, run)
    expectEqual('stepfold', run.state.list.length, passes)
    return passes
  }
}

async function measureAppending(name, withRoute) {
  const growth = await measureGrowth(name, 2000, (passes) => prepareAppending(passes, withRoute))
  const pass = { work: `${name}: a pass of 20,000 over one of 2,000`, value: growth.value / 10, atMost: 2 }
  return { targets: [pass, growth] }
}

export const append = () => measureAppending('append with a pause', false)
export const appendWithRoute = () => measureAppending('append with a pause and a route', true)

export async function loading() {
  const targets = []
  for (const shape of ['nested loops', 'loops back to one head'])
    targets.push(
      await measureGrowth(`load, ${shape}`, 1000, (size) => {
        const document = { stepfold: 1, nodes: SHAPES[shape](size)[0] }
        return () => orThrow(load(document)).warnings.length
      }),
    )
  return { targets }
}

/** A program remembers where its branches meet, so only its first run shows what finding that costs. */
export async function ladders() {
  function timeFirstRun(shape, size) {
    const program = orThrow(load(toRunnable(shape, size)))
    const began = performance.now()
    expectEqual('stepfold', start(program).right.status, 'done')
    return performance.now() - began
  }
  const targets = ['a run of a crossed ladder', 'a run of two rails with rungs'].map((name) => {
    const sample = (size, length) => summary(Array.from({ length }, () => timeFirstRun(RUNS[name], size))).median
    sample(1000, 5)
    const [small, large] = [sample(1000, 5), sample(10_000, 3)]
    return { work: `${name}: 10,000 over 1,000`, value: large / small, atMost: 15, milliseconds: large }
  })
  return { targets }
}

/** One answer is timed while all the items wait. A run can be resumed any number of times. */
export async function map() {
  const workflow = { nodes: [{ id: 'ask', type: 'llm', prompt: '{{item}}' }] }
  const program = orThrow(load({ stepfold: 1, nodes: [{ id: 'each', type: 'map', over: 'list', workflow }] }))
  function prepare(length) {
    const run = answerFirst(program, start(program, { list: Array.from({ length }, (_, index) => index) }).right)
    expectEqual('stepfold', answerFirst(program, run).pending.length, length - 2)
    return () => answerFirst(program, run).pending.length
  }
  const name = 'one answer to a map'
  return { targets: [await measureGrowth(name, 1000, prepare), await measureGrowth(name, 10_000, prepare)] }
}

export async function explore() {
  function prepare(conditions) {
    const program = orThrow(load({ stepfold: 1, ...scored(conditions, []) }))
    return () => {
      const { complete, routes } = explorePrograms(program)
      expectEqual('stepfold', complete, true)
      return routes.length
    }
  }
  const name = 'explore, conditions in a row'
  return { targets: [await measureGrowth(name, 30, prepare), await measureGrowth(name, 100, prepare)] }
}
