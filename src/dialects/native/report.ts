import type { Finding, Place, Span } from '../../value/finding.js'

/** Adds a finding at a place in the document. */
export type Report = (
  code: string,
  message: string,
  path: Place,
  more?: { span?: Span; node?: string; severity?: Finding['severity'] },
) => void
