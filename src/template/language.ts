import type { MaybeJson } from '../value/json.js'
import type { Filters } from './filter.js'
import { nativeFilters } from './filters/native.js'
import { parseTemplate } from './parse.js'
import { print } from './print-value.js'
import type { Part, Reference } from './syntax.js'

/** All that differs between the template languages of the dialects. */
export interface Language {
  readonly parse: (source: string) => readonly Part[]
  /** The reference whose value keeps its type when these parts are resolved, if there is one. */
  readonly soleReference: (parts: readonly Part[]) => Reference | undefined
  /** It must give a text as it is. */
  readonly print: (value: MaybeJson) => string
  readonly filters: Filters
}

export const nativeLanguage: Language = {
  parse: parseTemplate,
  soleReference: ([first, second]) => (first?.kind === 'reference' && !second ? first : undefined),
  print,
  filters: nativeFilters,
}
