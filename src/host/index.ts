// The entry point `stepfold/host`. Whatever is exported here stays in every later release.
export * from './edge.js'
export { fileStore } from './stores/file-store.js'
