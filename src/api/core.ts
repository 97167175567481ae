// The entry point `stepfold/core`: native documents, and running them. Whatever is exported here stays in every later
// release.

export { commit, evaluateRule, type FieldDeclaration, reduce, type Rule } from './definition.js'
export { check, load, type LoadOptions } from './load-native.js'
export type { Program } from '../machine/model/graph.js'
export type { Limits } from '../machine/model/limits.js'
export type { DocumentPath as Place, Finding, Span } from '../value/finding.js'

// Running
export { migrate } from '../migration/migrate.js'
export type { Renames } from '../migration/renames.js'
export { type Either, isLeft, isRight, orThrow } from './result.js'
export type { RunEvent, Visit } from '../machine/model/event.js'
export type { Answer, Request } from '../machine/model/executor.js'
export {
  type Answers,
  begin,
  reopen,
  requestChanges,
  resume,
  type ResumeOptions,
  start,
  type StartOptions,
  step,
  type Stepped,
} from '../machine/operations.js'
export { replay, type Transcript } from '../machine/replay.js'
export type { MigrationWarning, Run, Status } from '../machine/model/run.js'
export * from '../nodes/payloads.js'
export type { Write } from '../state/commit.js'
export type { State } from '../state/field.js'
export type { Fault } from '../value/fault.js'
export type { Json, JsonList, JsonObject } from '../value/json.js'

// Node types of your own
export * as settings from './settings.js'
export { ask, done, type Outcome, type Snapshot, spawn } from '../machine/model/executor.js'
export type { Executor } from '../machine/model/graph.js'
export { asking } from '../nodes/compile/request-node.js'
export { andThen, defineNode, type NodeContext, type NodeDefinition, type Predicate, readAll } from '../nodes/define.js'
export { fail } from '../value/fault.js'
