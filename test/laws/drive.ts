// A host for the laws of the machine. What it answers depends on the request's id alone, never on when it is asked.
import { load, orThrow, resume, start } from '../../src/api/index.js'
import { hash } from './law.js'

export const programOf = ({ workflow, workflows }) => orThrow(load(workflow, { workflows }))

/** The cache always misses. A node with no answer that it would take is left waiting. */
export const answering =
  (script) =>
  ({ id, node, kind }) => {
    if (kind === 'timer' || kind === 'cache') return { ok: null }
    const entries = (script[node] ?? []).filter((entry) => kind !== 'human' || typeof entry.ok !== 'string')
    return entries[hash(id) % entries.length]
  }

/** A request's id without the counts, so the same for each attempt and after reopening. */
export const stripCounts = ({ id }) => id.replace(/:\d+(?=\/|$)/g, '')

/** Answers by place, and never with `fail`. */
export const answeringWell = (script) => (request) => {
  const usual = answering(script)({ ...request, id: stripCounts(request) })
  return usual?.fail === undefined ? usual : { ok: true }
}

export const pickFrom = (items, number) => items[number % items.length]

export const isInChild = ({ node }) => node?.includes('/') === true

/** A copy without any member of these names, at any depth. */
export const without = (value, ...keys) =>
  JSON.parse(JSON.stringify(value), (key, member) => (keys.includes(key) ? undefined : member))

/**
 * Takes a run as far as its answers go, and gives each run on the way and each batch of answers. `pick` chooses which
 * of the answers to deliver next, and `store` stands for what happens to the run between two calls.
 */
export function drive(
  program,
  scenario,
  { from, answer = answering(scenario.answers), pick = (due) => due, store = (run) => run, go = resume, onEvent } = {},
) {
  const runs = [from ?? orThrow(start(program, scenario.input, { onEvent }))]
  const batches = []
  for (;;) {
    const last = runs.at(-1)
    const due = last.pending.map((request) => [request.id, answer(request)]).filter(([, given]) => given)
    if (due.length === 0) return { runs, batches, last }
    batches.push(Object.fromEntries(pick(due, batches.length)))
    runs.push(orThrow(go(program, store(last), batches.at(-1), { onEvent })))
  }
}

/** Some of the answers, in another order. */
export const shuffling = (numbers) => (due, round) => {
  const number = numbers[round % numbers.length] + round
  const from = number % due.length
  return [...due.slice(from), ...due.slice(0, from)].slice(0, 1 + ((number >> 4) % 2))
}

export const viaText = (value) => JSON.parse(JSON.stringify(value))

/** What a user sees of a run, as text, so that the order of keys counts too. */
export const outcome = ({ status, state, pending, fault, steps }) =>
  JSON.stringify({ status, state, pending, fault, steps })

/** Another spelling for the ids of a scenario, which sorts the other way, and how to undo it in a text. */
export const respell = (index) => `é${9999 - index}x`
export const unspell = (text) => text.replace(/é(\d{4})x/g, (_, digits) => `n${9999 - digits}`)

/** The order of keys counts within a field, but not among the fields. */
export const fieldTexts = (state) =>
  Object.entries(state)
    .map((entry) => JSON.stringify(entry))
    .sort()
