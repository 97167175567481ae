// The tables. Only stepfold_lines is the truth: stepfold_runs is its index, and snapshots may be deleted at any time.
import { refuse } from '../refuse.js'

export const CREATE_VERSION_TABLE = 'CREATE TABLE IF NOT EXISTS stepfold_version (version INTEGER NOT NULL)'
export const SELECT_VERSION = 'SELECT COALESCE(MAX(version), 0) AS version FROM stepfold_version'

/** One script for each version. A released script never changes: add another. */
const listScripts = (serialKey: string): string[] => [
  `CREATE TABLE stepfold_runs (
    seq ${serialKey},
    run_id TEXT NOT NULL UNIQUE,
    lines INTEGER NOT NULL DEFAULT 0,
    thread_id TEXT,
    workflow TEXT,
    status TEXT,
    fault TEXT,
    questions TEXT,
    created_at BIGINT,
    updated_at BIGINT,
    wake_at BIGINT,
    due_at BIGINT,
    postponed_until BIGINT,
    lock_owner TEXT,
    lock_token BIGINT,
    lock_until BIGINT
  );
  CREATE INDEX stepfold_runs_thread ON stepfold_runs (thread_id, seq);
  CREATE INDEX stepfold_runs_workflow ON stepfold_runs (workflow, seq);
  CREATE INDEX stepfold_runs_status ON stepfold_runs (status, seq);
  CREATE INDEX stepfold_runs_asking ON stepfold_runs (seq) WHERE questions IS NOT NULL;
  CREATE INDEX stepfold_runs_due ON stepfold_runs (due_at) WHERE due_at IS NOT NULL;
  CREATE INDEX stepfold_runs_locked ON stepfold_runs (lock_owner) WHERE lock_owner IS NOT NULL;
  CREATE TABLE stepfold_lines (
    run BIGINT NOT NULL REFERENCES stepfold_runs (seq) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    line TEXT NOT NULL,
    PRIMARY KEY (run, position)
  );
  CREATE TABLE stepfold_snapshots (
    run BIGINT PRIMARY KEY REFERENCES stepfold_runs (seq) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    snapshot TEXT NOT NULL
  );`,
]

/** The SQL that brings the tables from a version to the present one. Empty if they are there. */
export function makeUpgradeScript(version: number, serialKey: string): string {
  const scripts = listScripts(serialKey)
  if (version > scripts.length)
    refuse('DATABASE_ERROR', `The tables have version ${version}, which needs a later stepfold.`)
  return scripts
    .map((script, index) => `${script} INSERT INTO stepfold_version VALUES (${index + 1});`)
    .slice(version)
    .join('\n')
}
