// `stepfold/tracing` when Node itself imports it, so that a missing peer gives the command that installs it. Bundlers and
// `require`, which may not take a top-level `await`, get index.ts.
import { importPeer } from '../optional-import.js'

export const { tracing } = await importPeer(() => import('./index.js'), '@opentelemetry/api')
