import type { Finding, DocumentPath, Span } from '../../value/finding.js'

/** Where something was written. Subgraphs are inlined, so the parts of one graph come from several documents. */
export interface Origin {
  readonly at: DocumentPath
  /** The id in `workflows` of its document. Absent for the main one. */
  readonly workflow?: string
  /** The node that it belongs to. */
  readonly node?: string
}

export interface Detail {
  /** The place inside the origin. */
  readonly key?: DocumentPath
  readonly span?: Span
  readonly severity?: Finding['severity']
}

/** Adds a finding, by default an error. */
export type Report = (code: string, message: string, origin: Origin, detail?: Detail) => void

export const WARNING: Detail = { severity: 'warning' }

export const reportTo =
  (findings: Finding[]): Report =>
  (code, message, { at, workflow, node }, { key = [], span, severity = 'error' } = {}) =>
    void findings.push({
      code,
      severity,
      message,
      ...(node !== undefined && { node }),
      path: [...at, ...key],
      ...(span && { span }),
      ...(workflow !== undefined && { workflow }),
    })
