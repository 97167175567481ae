/** The keys and indexes that lead to a value inside a document. */
export type DocumentPath = readonly (string | number)[]

/** A range of a text, in UTF-16 units: `start` is inside it and `end` is not. */
export interface Span {
  readonly start: number
  readonly end: number
}

/** Something wrong with a document, found without running it. */
export interface Finding {
  readonly code: string
  readonly severity: 'error' | 'warning'
  readonly message: string
  readonly node?: string
  readonly path?: DocumentPath
  /** Where in the text at `path`, for a fault inside a template. */
  readonly span?: Span
  /** The id in `workflows` of the document that `path` belongs to. Absent for the main document. */
  readonly workflow?: string
}

export const isError = (finding: Finding): boolean => finding.severity === 'error'

/** A place as people write it: `nodes[2].next.true`. */
export function showPath(place: DocumentPath): string {
  const steps = place.map((step) =>
    typeof step === 'string' && /^[\w$-]{1,60}$/.test(step) ? `.${step}` : `[${JSON.stringify(step).slice(0, 62)}]`,
  )
  return (steps.length > 12 ? `${steps.slice(0, 12).join('')}…` : steps.join('')).replace(/^\./, '')
}
