import type { Finding, DocumentPath, Span } from '../../value/finding.js'

/** Adds a finding at a place in the document. */
export type Report = (
  code: string,
  message: string,
  path: DocumentPath,
  more?: { span?: Span; node?: string; severity?: Finding['severity'] },
) => void
