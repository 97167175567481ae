// How cost grows with size: within a call, across calls, in memory, and at start-up.
import { execFileSync } from 'node:child_process'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { load, orThrow, resume, start } from '../dist/api/index.js'
import { countingTo } from './loop.js'
import { expectEqual, race, repeating, summary } from './measure.js'

/** A loop of `passes` that makes these writes in each, and ends by asking a person. */
const looping = (passes, set) =>
  orThrow(
    load({
      stepfold: 1,
      limits: { max_steps: 2 * passes + 1 },
      state: {
        n: { type: 'integer', reducer: 'add' },
        list: { type: 'list', reducer: 'append' },
        big: { type: 'list' },
        human_response: {},
      },
      nodes: [
        { id: 'write', type: 'set_state', set: { n: 1, ...set }, next: 'again' },
        countingTo(passes, 'write', 'pause'),
        { id: 'pause', type: 'human' },
      ],
    }),
  )

export async function appending() {
  const runOf = (passes) => {
    const program = looping(passes, { list: 'item {{n | default(0)}}' })
    expectEqual('stepfold', start(program).right.state.list.length, passes)
    return repeating(() => start(program).right.state.n)
  }
  const { few, many } = await race({ few: runOf(1000), many: runOf(100_000) }, { rounds: 9, roundMs: 200 })
  return { few: few.median / 1000, many: many.median / 100_000 }
}

/** The runs are paused first, so that copying the input is not counted as stepping. */
export async function untouched() {
  const passes = 10_000
  const program = orThrow(
    load({
      stepfold: 1,
      nodes: [
        { id: 'pause', type: 'human', next: 'write' },
        { id: 'write', type: 'set_state', set: { n: '{{n | plus(1)}}' }, next: 'again' },
        countingTo(passes, 'write'),
      ],
    }),
  )
  const runOf = (big) => {
    const paused = orThrow(start(program, { big, n: 0 }))
    const finish = () => resume(program, paused, { [paused.pending[0].id]: { ok: null } }).right.state.n
    expectEqual('stepfold', finish(), passes)
    return repeating(finish)
  }
  const big = Array.from({ length: 100_000 }, (_, id) => ({ id, text: String(id).padEnd(80, '.') }))
  const { without, beside } = await race({ without: runOf([]), beside: runOf(big) })
  return { without: without.median / passes / 2, beside: beside.median / passes / 2 }
}

export async function acrossCalls() {
  const workflow = { nodes: [{ id: 'ask', type: 'llm', prompt: '{{item}}' }] }
  const program = orThrow(
    load({
      stepfold: 1,
      nodes: [{ id: 'each', type: 'map', over: 'list', concurrency: 16, workflow, result: '{{llm_response}}' }],
    }),
  )
  const runOf = (length) => {
    const list = Array.from({ length }, (_, index) => `item ${index}`)
    function finish() {
      let run = start(program, { list }).right
      while (run.status === 'waiting')
        run = resume(program, run, { [run.pending[0].id]: { ok: run.pending[0].payload.prompt } }).right
      return run.state.map_results
    }
    expectEqual('stepfold', finish(), list)
    return repeating(() => finish().length)
  }
  const { few, many } = await race({ few: runOf(1000), many: runOf(10_000) }, { rounds: 9, roundMs: 200 })
  return { few: few.median, many: many.median }
}

/** The live heap early and late in a run of a million steps, and the size of a short and of that long saved run. */
export function memory() {
  setFlagsFromString('--expose-gc')
  const collect = runInNewContext('gc')
  const heaps = []
  function onEvent({ step }) {
    if (step !== 10_000 && step !== 1_000_000) return
    collect()
    heaps.push(process.memoryUsage().heapUsed)
  }
  const savedSize = (passes, options) => JSON.stringify(orThrow(start(looping(passes), {}, options))).length
  return {
    saved: { few: savedSize(500), many: savedSize(500_000, { onEvent }) },
    heap: { early: heaps[0], late: heaps[1] },
  }
}

const IMPORTS = {
  stepfold: ['stepfold'],
  dependencies: ['fp-ts/lib/Either.js', 'io-ts', 'immer', '@cfworker/json-schema'],
}

/** Each import is timed inside a fresh process. */
export function startUp() {
  const samples = { stepfold: [], dependencies: [] }
  for (let round = 0; round < 21; round++) {
    for (const [name, modules] of Object.entries(IMPORTS)) {
      const code = `const began = performance.now(); await Promise.all(${JSON.stringify(modules)}.map((name) => import(name))); console.log(performance.now() - began)`
      samples[name].push(
        1000 *
          Number(
            execFileSync(process.execPath, ['--input-type=module', '-e', code], {
              cwd: new URL('..', import.meta.url),
            }),
          ),
      )
    }
  }
  return { stepfold: summary(samples.stepfold), dependencies: summary(samples.dependencies) }
}
