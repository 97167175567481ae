import { deepStrictEqual as same, ok } from 'node:assert'
import { migrate, reopen, resume, step } from '../../src/api/index.js'
import { answering, drive, isInChild, pickFrom, programOf, shuffling, viaText } from './drive.js'
import { choices, pausing } from './inputs.js'
import { about, law, meets } from './law.js'
import { mapLeaves, typeOf } from './obvious/values.js'

const text = JSON.stringify

about('Saved runs', 0.5)

law(
  'a-round-trip-changes-nothing',
  'REQ-11',
  'A run that is saved as JSON text and read back at every pause goes on exactly as one that is not.',
  [pausing, choices],
  (given, numbers) => {
    const program = programOf(given)
    const [a, b] = [undefined, viaText].map((store) => drive(program, given, { store, pick: shuffling(numbers) }))
    meets(
      'it pauses in a child',
      a.runs.some(({ pending }) => pending.some(isInChild)),
    )
    same(text(b.runs), text(a.runs))
    same(viaText(a.last), a.last)
  },
  { premises: { 'it pauses in a child': 40 } },
)

const reordered = (run) =>
  JSON.parse(text(run), (_, value) =>
    typeOf(value) === 'object' ? Object.fromEntries(Object.entries(value).reverse()) : value,
  )

law(
  'a-store-may-reorder-keys',
  'REQ-11 VAL-7',
  'With its keys reversed at every pause, a run makes the same requests and ends alike, but for the texts in which an object was printed.',
  [pausing],
  (given) => {
    const program = programOf(given)
    const gist = ({ status, state, pending, fault }) => [
      status,
      fault?.code,
      pending.map(({ id }) => id),
      mapLeaves(state, (leaf) => (typeof leaf === 'string' && leaf.includes('{"') ? '' : leaf)),
    ]
    const { runs } = drive(program, given)
    meets('it pauses', runs.length > 1)
    same(drive(program, given, { store: reordered }).runs.map(gist), runs.map(gist))
  },
  { premises: { 'it pauses': 50 } },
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
  [pausing, choices],
  (given, numbers) => {
    const program = programOf(given)
    const { runs } = drive(program, given, { pick: shuffling(numbers) })
    const busy = runs.filter(({ status }) => status !== 'done')
    if (!meets('it pauses or fails', busy.length > 0)) return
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
  { effort: 0.5, premises: { 'it pauses or fails': 60 } },
)
