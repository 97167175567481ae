// The entry point `stepfold`. Whatever is exported here stays in every later release.

// Running, and node types of your own. The `load` and `check` below take the place of its own.
export * from './core.js'

// Loading and checking, in any dialect
export type { DialectName } from './dialects.js'
export { check, load, type LoadOptions } from './load.js'
export { toMermaid } from './mermaid.js'
export { workflowSchema } from './schema.js'

// Building a workflow in TypeScript
export { type Built, workflow } from '../builder/builder.js'
export { listOf, objectOf } from '../builder/fields.js'

// Testing a workflow
export {
  type Doubt,
  type Exit,
  type Exploration,
  explore,
  type ExploreOptions,
  type Route,
} from '../explore/explore.js'
export type { Script } from '../explore/script.js'
export { simulate, type Simulation } from '../explore/simulate.js'

// Templates
export { compileTemplate, render, type Template, type TemplateFault, type TemplateOptions } from './template.js'
export type { Budgets } from '../nodes/compile/budgets.js'
export type { UserFilter } from '../template/filters/user.js'
