import { deepStrictEqual as same, ok } from 'node:assert'
import fc from 'fast-check'
import { migrate, orThrow, reopen, resume, step } from '../../src/api/index.js'
import { buildScenario } from '../../src/conformance/generators/workflows.js'
import { answering, drive, outcome, programOf, respell, shuffling, unspell, viaText } from './drive.js'
import { choices, design, scenario } from './inputs.js'
import { about, law } from './law.js'
import { mapLeaves, typeOf } from './obvious/values.js'

const text = JSON.stringify
const pickFrom = (items, number) => items[number % items.length]

about('Saved runs', 0.5)

law(
  'a-round-trip-changes-nothing',
  'REQ-11',
  'A run that is saved as JSON text and read back at every pause goes on exactly as one that is not.',
  [scenario, choices],
  (given, numbers) => {
    const program = programOf(given)
    const [a, b] = [undefined, viaText].map((store) => drive(program, given, { store, pick: shuffling(numbers) }))
    same(text(b.runs), text(a.runs))
    same(viaText(a.last), a.last)
  },
)

const reordered = (run) =>
  JSON.parse(text(run), (_, value) =>
    typeOf(value) === 'object' ? Object.fromEntries(Object.entries(value).reverse()) : value,
  )

law(
  'a-store-may-reorder-keys',
  'REQ-11 VAL-7',
  'With its keys reversed at every pause, a run makes the same requests and ends alike, but for the texts in which an object was printed.',
  [scenario],
  (given) => {
    const program = programOf(given)
    const gist = ({ status, state, pending, fault }) => [
      status,
      fault?.code,
      pending.map(({ id }) => id),
      mapLeaves(state, (leaf) => (typeof leaf === 'string' && leaf.includes('{"') ? '' : leaf)),
    ]
    same(drive(program, given, { store: reordered }).runs.map(gist), drive(program, given).runs.map(gist))
  },
)

law(
  'reopening-undoes-a-failure',
  'REQ-3 FAULT-1',
  'If one answer fails a run, then reopening it and answering well ends as if nothing had failed. Only the failed request is made again, under a new id.',
  [scenario, choices],
  (given, numbers) => {
    const program = programOf(given)
    // A renewed request differs from the failed one in its counts alone.
    const usual = (request) => answering(given.answers)({ ...request, id: request.id.replace(/:\d+(?=\/|$)/g, '') })
    const good = (request) => (usual(request)?.fail === undefined ? usual(request) : { ok: true })
    const smooth = drive(program, given, { answer: good })
    const candidates = smooth.runs
      .flatMap(({ pending }) => pending)
      .filter(({ kind }) => kind !== 'cache' && kind !== 'timer')
    fc.pre(smooth.last.status === 'done' && candidates.length > 0)
    const { id } = pickFrom(candidates, numbers[0])
    const answer = (request) => (request.id === id ? { fail: 'once', retry: false } : good(request))
    const broken = drive(program, given, { answer, pick: shuffling(numbers) })
    if (broken.last.fault?.message !== 'once') return
    const mended = drive(program, given, { answer, from: orThrow(reopen(program, viaText(broken.last))) })
    const answered = [...broken.batches, ...mended.batches].flatMap(Object.keys)
    same(new Set(answered).size, answered.length)
    same(outcome(mended.last), outcome(smooth.last))
    ok(answered.length <= smooth.batches.flatMap(Object.keys).length + 2)
  },
  0.5,
)

law(
  'any-failed-run-can-be-reopened',
  'REQ-3 REQ-8',
  'Whatever failed it, a reopened run keeps the rules of a run, and issues no id that was answered before.',
  [scenario, choices],
  (given, numbers) => {
    const program = programOf(given)
    const answered = []
    let from
    for (let tries = 0; tries < 3; tries++) {
      const { last, batches } = drive(program, given, { from, store: viaText, pick: shuffling(numbers) })
      answered.push(...batches.flatMap(Object.keys))
      if (last.status !== 'failed') break
      from = orThrow(reopen(program, viaText(last)))
    }
    same(new Set(answered).size, answered.length)
  },
)

const fullNames = ({ nodes }, workflows, prefix = '') =>
  nodes.flatMap(({ id, workflow }) => [
    [prefix + id, id],
    ...(workflow ? fullNames(workflows[workflow] ?? workflow, workflows, `${prefix}${id}/`) : []),
  ])

law(
  'migrating-changes-only-names',
  'REQ-8 REQ-10',
  'A paused run is refused by a definition whose nodes are renamed. Once migrated, it keeps its request ids and ends as it would have.',
  [design, choices],
  ([root, setting], numbers) => {
    const [old, renamed] = [buildScenario(root, setting), buildScenario(root, setting, respell)]
    const [before, after] = [old, renamed].map(programOf)
    const { runs, last } = drive(before, old)
    const paused = viaText(pickFrom(runs, numbers[0]))
    same(resume(after, paused).left.code, 'WORKFLOW_CHANGED')
    same(text(orThrow(migrate(before, paused))), text(paused))
    const nodes = Object.fromEntries(
      fullNames(old.workflow, old.workflows).map(([name, id]) => [name, respell(Number(id.slice(1)))]),
    )
    const from = orThrow(migrate(after, paused, { nodes }))
    same(
      from.pending.map(({ id }) => id),
      paused.pending.map(({ id }) => id),
    )
    const answer = (request) => answering(old.answers)(JSON.parse(unspell(text(request))))
    const gist = (run) => unspell(outcome(run))
    same(gist(drive(after, renamed, { from, answer, store: viaText }).last), gist(last))
  },
)

const placesIn = (holder) =>
  Object.keys(holder).flatMap((key) => [
    [holder, key],
    ...(holder[key] && typeof holder[key] === 'object' ? placesIn(holder[key]) : []),
  ])

const JUNK = [
  null,
  true,
  0,
  -1,
  0.5,
  2 ** 53 - 1,
  '',
  'n1',
  'n2',
  '__proto__',
  'ready',
  'done',
  'running',
  'waiting',
  'failed',
  [],
  [null],
  {},
]

/** Removes, repeats, shifts or replaces one part of a run. */
function damage(run, where, how) {
  const copy = viaText(run)
  const places = [
    ...Object.keys(copy).map((key) => [copy, key]),
    ...placesIn(copy.frame),
    ...(where % 4 === 0 ? placesIn(copy) : []),
  ]
  const [holder, key] = pickFrom(places, where >> 2)
  const present = holder[key]
  const alike = places.map(([other, name]) => other[name]).filter((other) => typeOf(other) === typeOf(present))
  const harms = [
    () => (Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key]),
    () => (holder[key] = pickFrom(JUNK, how >> 2)),
    () => (holder[key] = viaText(pickFrom(alike, how >> 2))),
    () =>
      (holder[key] = Array.isArray(present)
        ? [...present, ...present]
        : typeof present === 'number'
          ? present + ((how >> 2) % 2 ? 1 : -1)
          : {}),
  ]
  pickFrom(harms, how)()
  return copy
}

const REFUSALS = /^(RUN_INVALID|WORKFLOW_CHANGED|REQUEST_UNKNOWN|ANSWER_INVALID)$/
const CRASH = /Cannot read prop|is not a function|is not iterable|Cannot convert|The graph has no node/

law(
  'a-damaged-run-is-refused-or-goes-on',
  'REQ-10 REQ-11',
  'Whatever part of a saved run is changed, `resume`, `step`, `reopen` and `migrate` each refuse it with a code, or give a run that can be saved and resumed. None throws or hangs.',
  [scenario, choices],
  (given, numbers) => {
    const program = programOf(given)
    const { runs } = drive(program, given, { pick: shuffling(numbers) })
    const busy = runs.filter(({ status }) => status !== 'done')
    fc.pre(busy.length > 0)
    for (const [index, number] of numbers.entries()) {
      const sound = pickFrom(busy, number)
      const run = damage(sound, number + 37 * index, numbers.at(index - 1) + index)
      const answers = Object.fromEntries(
        sound.pending.map((request) => [request.id, answering(given.answers)(request) ?? { ok: true }]),
      )
      const stepped = step(program, run)
      for (const { left, right } of [
        resume(program, run, answers),
        stepped.left ? stepped : { right: stepped.right.run },
        reopen(program, run),
        migrate(program, run),
      ]) {
        ok(!CRASH.test((left ?? right.fault)?.message), `${text(left ?? right.fault)} from ${text(run)}`)
        if (left) ok(REFUSALS.test(left.code), left.code)
        else
          same(
            resume(program, viaText(right)).left,
            undefined,
            `${text(resume(program, viaText(right)).left)} after ${text(run)}`,
          )
      }
    }
  },
  0.5,
)
