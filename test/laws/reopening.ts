// Reopening or migrating gives what an untroubled run would, or refuses.
import { deepStrictEqual as same, ok } from 'node:assert'
import { migrate, orThrow, reopen, resume } from '../../src/api/index.js'
import { buildScenario } from '../../src/conformance/generators/workflows.js'
import {
  answering,
  answeringWell,
  drive,
  isInChild,
  outcome,
  pickFrom,
  programOf,
  respell,
  shuffling,
  stripCounts,
  unspell,
  viaText,
  without,
} from './drive.js'
import { choices, design, pausing } from './inputs.js'
import { about, law, meets } from './law.js'

const text = JSON.stringify
const listAnswered = (...courses) => courses.flatMap(({ batches }) => batches.flatMap(Object.keys))

/** A run that is answered well, and one of its requests to the outside if it ends `done`. */
function runUntroubled(given, number) {
  const program = programOf(given)
  const good = answeringWell(given.answers)
  const smooth = drive(program, given, { answer: good })
  const requests = smooth.runs
    .flatMap(({ pending }) => pending)
    .filter(({ kind }) => kind !== 'cache' && kind !== 'timer')
  return { program, good, smooth, chosen: smooth.last.status === 'done' ? pickFrom(requests, number) : undefined }
}

about('Reopening and migrating', 0.5)

law(
  'reopening-undoes-a-failure',
  'RUN-7 REQ-3 FAULT-1',
  'If one answer fails a run, then reopening it and answering well ends as if nothing had failed. Only the failed request is made again, under a new id.',
  [pausing, choices],
  (given, numbers) => {
    const { program, good, smooth, chosen } = runUntroubled(given, numbers[0])
    const answer = (request) => (request.id === chosen?.id ? { fail: 'once', retry: false } : good(request))
    const broken = drive(program, given, { answer, pick: shuffling(numbers) })
    if (broken.last.fault?.message !== 'once') return
    meets('a child fails', isInChild(broken.last.fault))
    const mended = drive(program, given, { answer, from: orThrow(reopen(program, viaText(broken.last))) })
    const answered = listAnswered(broken, mended)
    same(new Set(answered).size, answered.length)
    same(outcome(mended.last), outcome(smooth.last))
    // The request itself, and its look-up in the cache.
    ok(answered.length <= listAnswered(smooth).length + 2)
  },
  { premises: { 'a child fails': 20 } },
)

law(
  'reopening-gives-back-every-attempt',
  'RUN-7 RETRY-3 RETRY-5',
  'A request that always fails is tried as often after reopening as before, whichever of its callers have a `retry`.',
  [pausing, choices],
  (given, numbers) => {
    const { program, good, chosen } = runUntroubled(given, numbers[0])
    if (!chosen) return
    function failFrom(from) {
      let tries = 0
      const isChosen = (request) => request.kind === chosen.kind && stripCounts(request) === stripCounts(chosen)
      const answer = (request) => (isChosen(request) ? (tries++, { fail: 'always' }) : good(request))
      const { last } = drive(program, given, { answer, from })
      return { last, tries }
    }
    const first = failFrom()
    if (first.last.fault?.message !== 'always') return
    const second = failFrom(orThrow(reopen(program, viaText(first.last))))
    if (second.last.fault?.code === 'MAX_STEPS') return
    meets('a child is retried', isInChild(first.last.fault) && first.tries > 1)
    same([second.tries, second.last.fault], [first.tries, first.last.fault])
  },
  { premises: { 'a child is retried': 4 } },
)

law(
  'any-failed-run-can-be-reopened',
  'RUN-7 REQ-3 REQ-8',
  'Whatever failed it, a reopened run keeps the rules of a run, and issues no id that was answered before.',
  [pausing, choices],
  (given, numbers) => {
    const program = programOf(given)
    const answered = []
    let from
    for (let tries = 0; tries < 3; tries++) {
      const { last, batches } = drive(program, given, { from, store: viaText, pick: shuffling(numbers) })
      answered.push(...batches.flatMap(Object.keys))
      if (last.status !== 'failed') break
      meets('a child fails', isInChild(last.fault))
      from = orThrow(reopen(program, viaText(last)))
    }
    same(new Set(answered).size, answered.length)
  },
  { premises: { 'a child fails': 8 } },
)

const SMALL_LIMITS = [
  ...[2, 4, 7].map((max_steps) => ({ max_steps })),
  ...[0, 3].map((max_items) => ({ max_items })),
  ...[0, 1].map((max_depth) => ({ max_depth })),
  ...[45, 60, 90, 140, 220].map((max_value_size) => ({ max_value_size })),
]

law(
  'raising-a-limit-undoes-its-fault',
  'RUN-7 RUN-8 LIM-1 LIM-4 LIM-5 LIM-10',
  'A run that a limit has failed, once it is migrated to a higher limit and reopened, ends as if it had always had that.',
  [pausing, choices],
  (generated, numbers) => {
    // A fault that is caught takes the run another way, for good.
    const given = without(generated, 'on_error')
    const limits = { ...given.workflow.limits, ...pickFrom(SMALL_LIMITS, numbers[0]) }
    const tight = programOf({ ...given, workflow: { ...given.workflow, limits } })
    const { program, good, smooth } = runUntroubled(given, 0)
    const fits = (value) => text(value).length <= (limits.max_value_size ?? Infinity)
    const answered = smooth.batches.flatMap(Object.values)
    if (smooth.last.status !== 'done' || ![...Object.values(given.input), ...answered].every(fits)) return
    const { last } = drive(tight, given, { answer: good, pick: shuffling(numbers) })
    if (!meets('a limit fails the run', last.status === 'failed')) return
    meets('a value is too large', last.fault.code === 'LIMIT_EXCEEDED')
    const from = orThrow(reopen(program, orThrow(migrate(program, viaText(last)))))
    const mended = drive(program, given, { answer: good, from }).last
    same([mended.status, mended.state], ['done', smooth.last.state])
  },
  { effort: 2, premises: { 'a limit fails the run': 15, 'a value is too large': 2 } },
)

const fullNames = ({ nodes }, workflows, prefix = '') =>
  nodes.flatMap(({ id, workflow }) => [
    [prefix + id, id],
    ...(workflow ? fullNames(workflows[workflow] ?? workflow, workflows, `${prefix}${id}/`) : []),
  ])

law(
  'migrating-changes-only-names',
  'RUN-8 REQ-8 REQ-10',
  'A paused run is refused by a definition whose nodes are renamed. Once migrated, it keeps its request ids and ends as it would have. It may be refused only if a child holds a field that is named after a node.',
  [design, choices],
  ([root, setting], numbers) => {
    const [old, renamed] = [buildScenario(root, setting), buildScenario(root, setting, respell)]
    const [before, after] = [old, renamed].map(programOf)
    const { runs, last } = drive(before, old)
    const paused = viaText(pickFrom(runs, numbers[0]))
    same(resume(after, paused).left.code, 'WORKFLOW_CHANGED')
    // A field may be unset, and so be warned of, under the same definition too.
    const unmoved = orThrow(migrate(before, paused))
    same([{ ...unmoved, warnings: [] }, outcome(unmoved)], [{ ...paused, warnings: [] }, outcome(paused)])
    const nodes = Object.fromEntries(
      fullNames(old.workflow, old.workflows).map(([name, id]) => [name, respell(Number(id.slice(1)))]),
    )
    const migrated = migrate(after, paused, { nodes })
    // A result that a child has already given cannot be searched for a grandchild's `error_<id>` or `decision_<id>`.
    if (migrated.left?.code === 'WORKFLOW_CHANGED' && /"(error|decision)_n\d/.test(text(paused.frame))) return
    const from = orThrow(migrated)
    meets('it waits in a child', paused.pending.some(isInChild))
    same(
      from.pending.map(({ id }) => id),
      paused.pending.map(({ id }) => id),
    )
    const answer = (request) => answering(old.answers)(JSON.parse(unspell(text(request))))
    const gist = (run) => unspell(outcome(run))
    same(gist(drive(after, renamed, { from, answer, store: viaText }).last), gist(last))
  },
  { premises: { 'it waits in a child': 15 } },
)

const listsIn = (value) =>
  value && typeof value === 'object' ? [value, ...Object.values(value).flatMap(listsIn)].filter(Array.isArray) : []

law(
  'renaming-a-field-keeps-one-shape',
  'RUN-8 MAP-1',
  "A paused run that is migrated to definitions with a field renamed is refused, or ends as it would have but for that name. No map's results have both names.",
  [pausing, choices],
  (given, numbers) => {
    const renamed = JSON.parse(text(given).replace(/\bn\b(?<!\\n)/g, 'total'))
    const { good, smooth } = runUntroubled(given, 0)
    const paused = pickFrom(smooth.runs, numbers[0])
    const callers = fullNames(given.workflow, given.workflows).map(([name]) => `${name}/`)
    const fields = Object.fromEntries(['', ...callers].map((prefix) => [`${prefix}n`, 'total']))
    const after = programOf(renamed)
    const { left, right: from } = migrate(after, viaText(paused), { fields })
    if (left) return same(left.code, 'WORKFLOW_CHANGED')
    meets('it waits in a child, and is accepted', paused.pending.some(isInChild))
    const { last } = drive(after, renamed, { answer: good, from })
    const gist = ({ status, state, fault }) => JSON.parse(text([status, state, fault?.code]).replace(/\btotal\b/g, 'n'))
    same(gist(last), gist(smooth.last))
    // A list may collect the results of several maps. Those of one are neighbours, numbered in turn.
    for (const list of listsIn(last.state))
      list.forEach((result, at) => {
        if (list[at + 1]?.index === result?.index + 1) same('n' in list[at + 1], 'n' in result)
      })
  },
  { premises: { 'it waits in a child, and is accepted': 15 } },
)
