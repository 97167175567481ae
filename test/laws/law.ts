// A law is data, so that one list gives both the tests and the index in spec/laws.md.
import fc from 'fast-check'

export const laws = []

let section

/** Begins a topic. `share` scales the number of runs of its laws. */
export const about = (topic, share = 1) => void (section = { topic, share })

export const hash = (text) => [...text].reduce((sum, point) => (sum * 31 + point.codePointAt(0)) % 999_983, 7)

const add = (name, rules, statement, over, check) => {
  const { topic, share } = section
  laws.push({ topic, name, rules: rules.split(' '), statement, over, check: () => check(share) })
}

/** Holds on generated inputs: it neither throws nor gives `false`. `effort` scales the number of runs. */
export const law = (name, rules, statement, generators, holds, effort = 1) =>
  add(name, rules, statement, generators, (share) => {
    const { seed, numRuns } = fc.readConfigureGlobal()
    // A workflow is shown as JSON, so that it can be pasted into a case.
    const reporter = (result) => {
      if (!result.failed) return
      const shown = result.counterexample
        ? JSON.stringify(result.counterexample, shorter)
        : 'too few inputs that it applies to'
      throw new Error(`${name} fails with SEED=${seed} RUNS=${numRuns} on ${shown}`, { cause: result.errorInstance })
    }
    // Each law has a seed of its own, or all those on one generator would see the same inputs.
    fc.assert(fc.property(...generators, holds), {
      seed: seed ^ hash(name),
      numRuns: Math.ceil(numRuns * effort * share),
      reporter,
    })
  })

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
