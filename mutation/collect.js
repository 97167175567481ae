// Gathers tests that are written for vitest. They keep its own `expect` and `vi`, and must be synchronous.
import { format } from 'node:util'
import { expect, vi } from 'vitest'

// These start a process, read files, or take as long as all the others together.
const LEFT_OUT = [
  'where eval is forbidden, it falls back',
  'generated code renders what the default path renders',
  'the index lists each law, its rules and its generators',
  "a loop's bound is its own, and MAX_STEPS says where the run was and keeps the state",
  'a saved run holds no history',
  'reducers-match-their-definition',
  'operators-match-their-definition',
  'small-graphs-match-the-definitions',
  'small-graphs-run-each-node-once',
]

const withEach = (declare) =>
  Object.assign(declare, {
    each: (rows) => (title, body) => {
      for (const row of rows) {
        const values = rows.every(Array.isArray) ? row : [row]
        declare(format(title, ...values.slice(0, title.split('%').length - 1)), () => body(...values))
      }
    },
  })

/** The tests that `evaluate` declares, by name. It is given what stands in for the module `vitest`. */
export function collect(evaluate) {
  const tests = new Map()
  const titles = []
  const describe = withEach((title, body) => {
    titles.push(title)
    body()
    titles.pop()
  })
  const test = withEach((title, ...rest) => {
    if (LEFT_OUT.includes(title)) return
    const body = rest.find((argument) => typeof argument === 'function')
    let name = [...titles, title].join(' > ')
    while (tests.has(name)) name += "'"
    tests.set(name, () => {
      if (body() instanceof Promise) throw new Error(`"${name}" is asynchronous. Add it to LEFT_OUT.`)
    })
  })
  evaluate({ describe, test, expect, vi })
  return tests
}
