// `stepfold/editor` when Node itself imports it, so that a missing peer gives the command that installs it. Bundlers and
// `require`, which may not take a top-level `await`, get editor/index.ts.
import { importPeer } from '../host/optional-import.js'

const PEERS = ['@codemirror/state', '@codemirror/view', '@codemirror/autocomplete']

export const { templateEditor, templateProblems } = await importPeer(() => import('./editor/index.js'), ...PEERS)
