// `stepfold/temporal/workflow` when Node itself imports it, so that a missing peer gives the command that installs it.
// Temporal's bundler and `require`, which take no top-level `await`, get workflow.ts.
import { importPeer } from '../optional-import.js'

export const { workflowWith } = await importPeer(() => import('./workflow.js'), '@temporalio/workflow')
