// The entry point `stepfold/edge`: all of `stepfold/host` that needs nothing of Node. Whatever is exported here stays
// in every later release.
export { memoryCache } from './driver/cache.js'
export { type CallContext, type Handler, type HandlerContext, HandlerError, type Handlers } from './handler.js'
export type { Driven, HostEvent, Observer } from './observer.js'
export { cancelRun, type CancelRunOptions } from './operations/cancel-run.js'
export { forkRun, type ForkRunOptions } from './operations/fork-run.js'
export { type HistoryEvent, type HistoryOptions, readHistory } from './operations/history.js'
export { type Migrated, migrateRun, type MigrateRunOptions } from './operations/migrate-run.js'
export type { DriveOptions } from './options.js'
export { drive, readRun, resumeRun, type ResumeRunOptions, startRun, type StartRunOptions } from './runs.js'
export { memoryStore } from './stores/memory-store.js'
export type { RunSummary, Store, StoredSnapshot } from './stores/store.js'
export { type RunStream, type StreamEvent, streamResume, streamRun } from './streaming/stream-run.js'
