// The entry point `stepfold/store-contract`: the tests that every store must pass, for any test runner.
import assert from 'node:assert/strict'
import { sleep } from '../driver/timer.js'
import { cancelRun } from '../operations/cancel-run.js'
import { readRun, resumeRun, startRun } from '../runs.js'
import type { Store } from './store.js'

/** Gives the store of a run. Two calls with one id give the same journal, as two processes would have it. */
export type OpenStore = (runId: string) => Store | Promise<Store>

export interface ContractTest {
  readonly name: string
  /** Rejects if the store breaks the contract. A part that the store lacks, such as `lock`, is not tested. */
  readonly run: () => Promise<void>
}

/** `first` and `second` are stores of one new run, and `other` is that of another. */
type Test = (first: Store, second: Store, other: Store) => Promise<void>

const ODD_TEXTS = ['\0', '\ud800', '\udc00x', '😀é\u2028', "'); DROP TABLE runs; --", '\\u0000 $1 ?', '\r\n\t']

const CHAT = {
  stepfold: 1,
  state: { said: { type: 'list', reducer: 'append' } },
  limits: { max_steps: 100 },
  nodes: [{ id: 'ask', type: 'human', output_key: 'said', next: 'ask' }],
}

const rejects = (work: () => unknown, message: string): Promise<void> =>
  assert.rejects(async () => void (await work()), message)

const TESTS: Readonly<Record<string, Test>> = {
  async 'a new run has no lines, and runs do not mix'(first, _, other) {
    assert.deepEqual(await first.read(), [])
    await first.append(['{"n":0}'], 0)
    assert.deepEqual(await other.read(), [])
  },

  async 'lines come back in order, also through another store'(first, second) {
    const lines = Array.from({ length: 1200 }, (_, n) => `{"n":${n}}`)
    await first.append(lines.slice(0, 1), 0)
    await second.append(lines.slice(1, -1), 1)
    await first.append(lines.slice(-1), lines.length - 1)
    assert.deepEqual(await second.read(), lines)
  },

  async 'any JSON text is kept as it is'(first, second) {
    const lines = [
      '{"z":1,"a":2,"z":3, "n":1.0,"big":9007199254740993}',
      ...ODD_TEXTS.map((text) => JSON.stringify({ text })),
      JSON.stringify({ long: 'é'.repeat(1_000_000) }),
    ]
    await first.append(lines, 0)
    assert.deepEqual(await second.read(), lines)
  },

  async 'an append at another position than the end is refused, and adds nothing'(first, second) {
    await first.append(['{"n":0}', '{"n":1}'], 0)
    for (const from of [0, 1, 3])
      await rejects(() => second.append(['{"x":0}', '{"x":1}'], from), `It appended at ${from}.`)
    assert.deepEqual(await first.read(), ['{"n":0}', '{"n":1}'])
  },

  async 'of two appends at one position, exactly one succeeds'(first, second) {
    for (const from of [0, 1]) {
      const tries = await Promise.allSettled(
        [first, second].map(async (store, n) => store.append([`{"n":${n}}`], from)),
      )
      const winners = tries.flatMap(({ status }, n) => (status === 'fulfilled' ? [`{"n":${n}}`] : []))
      assert.equal(winners.length, 1)
      assert.deepEqual((await first.read()).slice(from), winners)
    }
  },

  async 'a lock has one holder, stops no reader and no other run, and can be taken again'(first, second, other) {
    if (!first.lock) return
    const unlock = await first.lock()
    await first.append(['{"n":0}'], 0)
    await rejects(() => second.lock?.(), 'The lock was given twice.')
    assert.deepEqual(await second.read(), ['{"n":0}'])
    await (
      await other.lock?.()
    )?.()
    await unlock()
    await (
      await second.lock?.()
    )?.()
  },

  async 'a holder that is preempted is told, and cannot write'(first, second) {
    if (!first.lock || !second.preempt) return
    let onLost = (): void => undefined
    const lost = new Promise<void>((resolve) => (onLost = resolve))
    const unlock = await first.lock(onLost)
    await first.append(['{"n":0}'], 0)
    const preempting = second.preempt()
    const deadline = Date.now() + 30_000
    while (!(await Promise.race([lost.then(() => true), sleep(20)])))
      assert.ok(Date.now() < deadline, 'onLost was not called.')
    // One object cannot tell its callers apart. The host stops writing by itself once it is told.
    if (first !== second) await rejects(() => first.append(['{"late":1}'], 1), 'The old holder wrote.')
    await unlock()
    const unlockSecond = await preempting
    await rejects(() => first.lock?.(), 'The old holder released the new lock.')
    await second.append(['{"n":1}'], 1)
    await unlockSecond()
  },

  async 'the latest snapshot comes back with its last line and the later ones'(first, second, other) {
    if (!first.writeSnapshot) return
    await first.append(['{"n":0}'], 0)
    await first.writeSnapshot('old', 1)
    await first.append(['{"n":1}', '{"n":"é"}'], 1)
    await first.writeSnapshot('new é', 3)
    await first.append(['{"n":3}'], 3)
    assert.deepEqual(await second.readSnapshot?.(), { snapshot: 'new é', lines: ['{"n":"é"}', '{"n":3}'] })
    assert.equal(await other.readSnapshot?.(), undefined)
  },

  async 'a run pauses, goes on through another store, and is cancelled'(first, second) {
    const said = [...ODD_TEXTS, ...ODD_TEXTS, ...ODD_TEXTS]
    let { run } = await startRun(CHAT, {}, { store: first })
    for (const [turn, ok] of said.entries()) {
      const answers = Object.fromEntries(run.pending.map(({ id }) => [id, { ok }]))
      ;({ run } = await resumeRun(turn % 2 ? first : second, { answers }))
    }
    await cancelRun(second)
    const { fault, state } = (await readRun(first)).run
    assert.deepEqual([fault?.code, state['said']], ['CANCELLED', said])
  },
}

/** `for (const { name, run } of storeContract(open)) test(name, run)`. Each test uses new run ids. */
export const storeContract = (open: OpenStore): ContractTest[] =>
  Object.entries(TESTS).map(([name, test]) => ({
    name,
    async run() {
      const runId = crypto.randomUUID()
      await test(await open(runId), await open(runId), await open(crypto.randomUUID()))
    },
  }))
