// The entry point `stepfold/host`. Whatever is exported here stays in every later release.
export { memoryCache } from './driver/cache.js'
export type { Driven } from './driver/driver.js'
export { fileStore } from './stores/file-store.js'
export { type Handler, type HandlerContext, HandlerError, type Handlers } from './handler.js'
export type { HostEvent, Observer } from './observer.js'
export { drive, readRun, resumeRun, type ResumeRunOptions, startRun, type StartRunOptions } from './runs.js'
export type { DriveOptions } from './options.js'
export type { Store } from './stores/store.js'
