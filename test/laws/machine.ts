import { deepStrictEqual as same, ok } from 'node:assert'
import { begin, orThrow, replay, resume, simulate, step } from '../../src/api/index.js'
import { runAnswer } from '../../src/conformance/reports.js'
import { buildScenario } from '../../src/conformance/generators/workflows.js'
import {
  answeringWell,
  drive,
  fieldTexts,
  outcome,
  programOf,
  respell,
  shuffling,
  unspell,
  viaText,
  without,
} from './drive.js'
import { bound, choices, design, pausing, scenario } from './inputs.js'
import { about, law, meets } from './law.js'
import * as obvious from './obvious/values.js'

const text = JSON.stringify
const objectsIn = (value) =>
  value && typeof value === 'object' ? [value, ...Object.values(value).flatMap(objectsIn)] : []

function watched(given, options) {
  const events = []
  const course = drive(programOf(given), given, { ...options, onEvent: (event) => events.push(event) })
  return { ...course, events, asked: events.filter(({ type }) => type === 'ask').map(({ request }) => request) }
}

about('The machine', 0.5)

law(
  'runs-are-deterministic',
  'REQ-8 REQ-11',
  'Two hosts that load one document and give the same answers have the same run at every pause, whether or not they listen to its events. So does one that resumes an old run again.',
  [scenario],
  (given) => {
    const program = programOf(given)
    const { runs, batches } = drive(program, given)
    meets('it pauses', batches.length > 0)
    same(text(watched(viaText(given)).runs), text(runs))
    batches.forEach((batch, index) => same(text(orThrow(resume(program, runs[index], batch))), text(runs[index + 1])))
  },
  { premises: { 'it pauses': 30 } },
)

law(
  'nothing-given-is-changed',
  'REQ-11',
  'The document, the input and the answers are neither changed, frozen nor shared with a run. A run is frozen throughout, and later calls do not change it.',
  [scenario],
  (generated) => {
    const given = viaText(generated)
    const before = []
    const { runs, last } = drive(programOf(given), given, { store: (run) => (before.push(text(run)), run) })
    same([text(given), runs.slice(0, -1).map((run) => text(run))], [text(generated), before])
    meets('it pauses', runs.length > 1)
    ok(!objectsIn(given).some(Object.isFrozen))
    ok(
      objectsIn([runs[0], runs[runs.length >> 1], last])
        .slice(1)
        .every(Object.isFrozen),
    )
  },
  { premises: { 'it pauses': 30 } },
)

law(
  'a-step-is-atomic',
  'COMMIT-1 COMMIT-2 COMMIT-3 STEP-2 FAULT-1',
  'At every pause and after a failure, the state is the obvious fold of the writes of the completed steps, each in the order of the node list.',
  [scenario, choices],
  (given, numbers) => {
    const { state: fields = {}, nodes } = given.workflow
    const program = programOf(given)
    let { state } = orThrow(begin(program, given.input))
    function onEvent({ type, items, visits }) {
      if (type !== 'step' || items.length > 0) return
      meets('two nodes write in one step', visits.filter(({ writes }) => writes.length > 0).length > 1)
      const inOrder = nodes.flatMap(({ id }) => visits.filter(({ node }) => node === id))
      state = obvious.commit(
        { ...fields, __loop_iterations: { reducer: 'merge' } },
        state,
        inOrder.map(({ writes }) => writes),
      ).state
    }
    const check = (run) => (same(fieldTexts(run.state), fieldTexts(state)), run)
    check(drive(program, given, { onEvent, pick: shuffling(numbers), store: check }).last)
  },
  { premises: { 'two nodes write in one step': 7 } },
)

law(
  'answer-order-does-not-matter',
  'REQ-9 FAULT-5 FAULT-6 MAP-1',
  'Given the same answer to each id, a run that ends `done` makes the same requests and ends alike, whatever the order and the batches of the answers.',
  [pausing, choices],
  (given, numbers) => {
    const [a, b] = [watched(given), watched(given, { pick: shuffling(numbers) })]
    if (a.last.status !== 'done' && b.last.status !== 'done') return
    meets(
      'it is done, and the order differs',
      text(a.batches.flatMap(Object.keys)) !== text(b.batches.flatMap(Object.keys)),
    )
    same(text(b.last), text(a.last))
    same(b.asked.map((request) => text(request)).sort(), a.asked.map((request) => text(request)).sort())
  },
  { premises: { 'it is done, and the order differs': 16 } },
)

law(
  'start-equals-repeated-step',
  'STEP-2 CHILD-7 FAULT-2',
  'Going one step at a time, with the run saved after each, comes to the same pauses and the same end as `start` and `resume`.',
  [scenario],
  (given) => {
    const program = programOf(given)
    function stepping(_, from, answers) {
      let { run } = orThrow(step(program, from, answers))
      while (run.status === 'running') {
        const next = orThrow(step(program, run.steps % 4 === 0 ? viaText(run) : run)).run
        ok(next.steps <= run.steps + 1)
        meets('a step is in a child', next.steps > next.frame.steps)
        run = next
      }
      return { _tag: 'Right', right: run }
    }
    const from = stepping(program, orThrow(begin(program, given.input))).right
    same(drive(program, given, { from, go: stepping }).runs.map(outcome), drive(program, given).runs.map(outcome))
  },
  { premises: { 'a step is in a child': 5 } },
)

law(
  'replay-asks-nothing',
  'REQ-3 REQ-9',
  'The input and the recorded calls give the same run again, with nothing newly pending. For a run that is `done`, the answers alone are enough.',
  [scenario, choices],
  (given, numbers) => {
    const program = programOf(given)
    const { last, batches } = drive(program, given, { pick: shuffling(numbers) })
    same(text(orThrow(replay(program, given.input, batches))), text(last))
    if (meets('it is done after answers', last.status === 'done' && batches.length > 0))
      same(text(orThrow(replay(program, given.input, Object.assign({}, ...batches)))), text(last))
  },
  { premises: { 'it is done after answers': 10 } },
)

law(
  'request-ids-are-unique',
  'REQ-3 REQ-8 REQ-10',
  'No id is issued twice. A request stays as it is until it is answered, and a second answer is refused.',
  [pausing, choices],
  (given, numbers) => {
    const { asked, runs, batches } = watched(given, { pick: shuffling(numbers) })
    const program = programOf(given)
    meets('a node asks twice', new Set(asked.map(({ node }) => node)).size < asked.length)
    same(new Set(asked.map(({ id }) => id)).size, asked.length)
    batches.forEach((batch, index) => {
      const [before, after] = runs.slice(index)
      const kept = after.pending.map((request) => text(request))
      ok(
        after.status === 'failed' ||
          before.pending.every((request) => kept.includes(text(request)) !== request.id in batch),
      )
      same(resume(program, after, batch).left.code, 'REQUEST_UNKNOWN')
    })
  },
  { premises: { 'a node asks twice': 30 } },
)

law(
  'renaming-changes-only-names',
  'COMMIT-2 MEET-6 FAULT-2',
  'Giving the nodes other ids, which sort the other way, changes nothing but those ids.',
  [design],
  ([root, setting]) => {
    const [a, b] = [buildScenario(root, setting), buildScenario(root, setting, respell)].map((given) => {
      const result = simulate(programOf(given), given.input, given.answers)
      return unspell(text({ ...runAnswer(result), fault: result.fault, waiting: result.waiting?.map(unspell).sort() }))
    })
    same(b, a)
  },
)

law(
  'every-run-keeps-its-limits',
  'LIM-1 LIM-2 LIM-3 REQ-1',
  'Under `max_steps` a run takes no more steps. It is unchanged if it needs no more, and is otherwise `MAX_STEPS` or an earlier fault. A waiting run has something pending.',
  [scenario, bound],
  (given, most) => {
    const free = drive(programOf(given), given).last
    const max_steps = Math.max(1, Math.min(free.steps + 1 - (most % 4), given.workflow.limits.max_steps))
    const workflow = { ...given.workflow, limits: { ...given.workflow.limits, max_steps } }
    const { last } = drive(programOf({ ...given, workflow }), given)
    ok(last.steps <= max_steps && (last.status === 'waiting') === last.pending.length > 0)
    if (!meets('the limit is too low', max_steps < free.steps))
      same([last.status, last.state], [free.status, free.state])
    else same([last.fault.code, last.steps], ['MAX_STEPS', max_steps])
  },
  { premises: { 'the limit is too low': 15 } },
)

law(
  'concurrency-changes-only-the-pace',
  'MAP-1 MAP-5',
  'Without `concurrency`, a run that ends `done` ends with the same state.',
  [pausing],
  (given) => {
    const [a, b] = [given, without(given, 'concurrency')].map((one) =>
      drive(programOf(one), one, { answer: answeringWell(given.answers) }),
    )
    if (a.last.status !== 'done' && b.last.status !== 'done') return
    meets('it is done, and an item had to wait', text(a.batches) !== text(b.batches))
    same(outcome(b.last), outcome(a.last))
  },
  { premises: { 'it is done, and an item had to wait': 10 } },
)
