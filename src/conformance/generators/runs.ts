// The inputs of fuzzed `run` and `session` cases. Beyond a scenario, they have inputs and answers that are refused.
import fc from 'fast-check'
import { isObject, type JsonObject } from '../../value/json.js'
import { nestedPlan, plan, type Plan } from './plans.js'
import { seldom, weighted } from './weighted.js'
import { generateScenarios, type Scenario } from './workflows.js'

/**
 * No limit is above 30, so that each `error_<id>` is too large. Under a higher one the result would depend on the
 * length of the interpreter's own messages, which is not specified.
 */
const sizeLimit = seldom<JsonObject>(12, {}, { max_value_size: 12 }, { max_value_size: 21 }, { max_value_size: 30 })

const strayInput = seldom<JsonObject>(
  25,
  {},
  { bag: {} },
  { n: 9, stray: 1 },
  { stray: 1, n: 0.5 },
  { log: [1, 2, 3, 4, true], __steps: 1 },
)

/** Not filtered by loading, which would be done twice: a document that is refused gets no expectation. */
const generateRuns = (plans: fc.Arbitrary<Plan>): fc.Arbitrary<Scenario> =>
  fc.tuple(generateScenarios(plans), sizeLimit, strayInput).map(([given, limit, stray]) => {
    const { limits } = given.workflow
    const workflow = { ...given.workflow, limits: { ...(isObject(limits) && limits), ...limit } }
    return { ...given, workflow, input: { ...given.input, ...stray } }
  })

export const runInputs: fc.Arbitrary<Scenario> = generateRuns(weighted([5, plan], [1, nestedPlan]))

/** The entries from `from` up to `to` of each node. */
const sliceAnswers = ({ answers }: Scenario, from: number, to?: number): Scenario['answers'] =>
  Object.fromEntries(Object.entries(answers).map(([node, entries]) => [node, entries.slice(from, to)]))

/** A few answers for each node, then twice a save and a reopening, which is refused unless the run has failed. */
export const sessionInputs = fc
  .tuple(generateRuns(weighted([1, plan], [3, nestedPlan])), fc.integer({ min: 1, max: 3 }))
  .map(([given, count]) => ({
    workflow: given.workflow,
    workflows: given.workflows,
    input: given.input,
    actions: [
      { do: 'rounds', answers: sliceAnswers(given, 0, count) },
      { do: 'save' },
      { do: 'reopen' },
      { do: 'rounds', answers: sliceAnswers(given, count, 2 * count) },
      { do: 'reopen' },
      { do: 'save' },
      { do: 'rounds', answers: sliceAnswers(given, 2 * count) },
    ],
  }))
