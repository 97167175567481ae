// The entry point `stepfold/conformance`. Whatever is exported here stays in every later release.
export { answerCase } from './evaluate-case.js'
export type { Case } from './case.js'
export { type Difference, differences } from './compare.js'
export { type Disagreement, fuzz, type FuzzOptions, type FuzzResult } from './fuzz.js'
export type { Runtime } from './run-cases.js'

// fast-check generators
export { rule as rules } from './generators/rules.js'
export { template as templates } from './generators/templates.js'
export { state as states, value as values } from './generators/values.js'
export { type Scenario, scenario as scenarios } from './generators/workflows.js'
