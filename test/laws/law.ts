// A law is data, so that one list gives both the tests and the index in spec/laws.md.
import fc from 'fast-check'

export const laws = []

let section

/** Begins a topic. `share` scales the number of runs of its laws. */
export const about = (topic, share = 1) => void (section = { topic, share })

export const hash = (text) => [...text].reduce((sum, point) => (sum * 31 + point.codePointAt(0)) % 999_983, 7)

const add = (name, rules, statement, over, check, premises = {}) => {
  const { topic, share } = section
  laws.push({ topic, name, rules: rules.split(' '), statement, over, premises, check: () => check(share) })
}

/** The premises that the input under test has met so far. */
let met

/** Counts the input under test towards one of its law's `premises` if the condition holds, and returns the condition. */
export function meets(premise, condition = true) {
  if (condition) met.add(premise)
  return Boolean(condition)
}

function checkPremises(name, premises, counts, total) {
  const percent = (premise) => (100 * (counts.get(premise) ?? 0)) / total
  for (const premise of counts.keys())
    if (!(premise in premises)) throw new Error(`${name} states no minimum for "${premise}".`)
  for (const [premise, minimum] of Object.entries(premises)) {
    const found = `${name}: "${premise}" in ${percent(premise).toFixed(0)}% of ${total} inputs`
    if (process.env.PREMISES) process.stdout.write(`${found}\n`)
    if (percent(premise) < minimum) throw new Error(`${found}, where at least ${minimum}% are needed.`)
  }
}

/**
 * Holds on generated inputs: it neither throws nor gives `false`. The last argument is `{ effort, premises }`, or the
 * effort alone. `effort` scales the number of runs. `premises` maps each premise that `holds` reports with `meets` to
 * the least percentage of inputs that must meet it. `PREMISES=1` prints the percentages.
 */
export function law(name, rules, statement, generators, holds, options = {}) {
  const { effort = 1, premises = {} } = typeof options === 'number' ? { effort: options } : options
  function check(share) {
    const { seed, numRuns } = fc.readConfigureGlobal()
    // A workflow is shown as JSON, so that it can be pasted into a case.
    const reporter = (result) => {
      if (!result.failed) return
      const shown = result.counterexample
        ? JSON.stringify(result.counterexample, shorter)
        : 'too few inputs that it applies to'
      throw new Error(`${name} fails with SEED=${seed} RUNS=${numRuns} on ${shown}`, { cause: result.errorInstance })
    }
    const counts = new Map()
    function counting(...inputs) {
      met = new Set()
      const result = holds(...inputs)
      for (const premise of met) counts.set(premise, (counts.get(premise) ?? 0) + 1)
      return result
    }
    const total = Math.ceil(numRuns * effort * share)
    // Each law has a seed of its own, or all those on one generator would see the same inputs.
    fc.assert(fc.property(...generators, counting), { seed: seed ^ hash(name), numRuns: total, reporter })
    checkPremises(name, premises, counts, total)
  }
  add(name, rules, statement, generators, check, premises)
}

const shorter = (key, value) =>
  key === 'answers' ? Object.fromEntries(Object.entries(value).map(([node, list]) => [node, list.slice(0, 3)])) : value

function* product([first, ...rest], chosen = []) {
  if (!first) yield chosen
  else for (const item of first) yield* product(rest, [...chosen, item])
}

/** Holds on every combination of the tables' entries. */
export const always = (name, rules, statement, tables, holds) =>
  add(name, rules, statement, tables, () => {
    let checked = 0
    for (const inputs of product(tables)) {
      checked++
      try {
        if (holds(...inputs) === false) throw new Error('It does not hold.')
      } catch (cause) {
        throw new Error(`${name} fails on ${JSON.stringify(inputs)}`, { cause })
      }
    }
    if (checked === 0) throw new Error(`${name} has an empty table.`)
  })

/** Something that looks like a law and is none. The statement gives the counterexample. */
export const counterexample = (name, rules, statement, shows) =>
  add(name, rules, statement, [], () => {
    if (shows() !== true) throw new Error(`${name} is no counterexample.`)
  })
