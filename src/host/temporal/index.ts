// The entry point `stepfold/temporal`. Whatever is exported here stays in every later release.
export { startOnTemporal, type TemporalRun, temporalRun, type TemporalStartOptions } from './client.js'
export { createWorker, type TemporalWorkerOptions } from './worker.js'
