// The entry point `stepfold/host`. Whatever is exported here stays in every later release.
export { memoryCache } from './cache.js'
export type { Driven } from './driver.js'
export { fileStore } from './file.js'
export { type Handler, type HandlerContext, HandlerError, type Handlers } from './handler.js'
export type { HostEvent } from './jobs.js'
export { drive, readRun, resumeRun, type ResumeRunOptions, startRun, type StartRunOptions } from './runs.js'
export type { DriveOptions } from './options.js'
export type { Store } from './store.js'
