// What a template is edited against.
import type { DialectName } from '../../api/dialects.js'
import { orThrow } from '../../api/result.js'
import { findLanguage } from '../../api/template.js'
import { type UserFilter, withUserFilters } from '../../template/filters/user.js'
import type { Language } from '../../template/language.js'
import { findProblems as findSyntaxProblems } from '../../template/problems.js'
import type { Part, Problem } from '../../template/syntax.js'
import { quote } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'

/** A name that a reference may begin with. */
export interface EditorField {
  readonly name: string
  /** A line of help, such as the field's type. */
  readonly help?: string
  /** It is no field of the state, so it is written without `state.`, as `answer` is. */
  readonly local?: boolean
  /** It is allowed, but not offered. */
  readonly hidden?: boolean
}

export interface EditorOptions {
  /** Default: `native`. */
  readonly dialect?: DialectName
  /** Filters of your own, as for `load`. */
  readonly filters?: Readonly<Record<string, UserFilter>>
  /** What `{{` offers. A reference to anything else is a problem, unless `open`. Default: any name will do. */
  readonly fields?: readonly (string | EditorField)[]
  /** The state may hold other fields than `fields`. */
  readonly open?: boolean
  /** With it, a preview shows the text rendered on this state, and its members are offered after a dot. */
  readonly state?: object
}

export interface Scope {
  readonly options: EditorOptions
  readonly language: Language
  readonly fields: ReadonlyMap<string, EditorField>
  readonly open: boolean
}

export function createScope(options: EditorOptions): Scope {
  const { fields, state = {}, open = fields === undefined } = options
  const language = orThrow(findLanguage(options.dialect))
  const named = (fields ?? Object.keys(state)).map((field) => (typeof field === 'string' ? { name: field } : field))
  return {
    options,
    language: { ...language, filters: withUserFilters(language.filters, options.filters) },
    fields: new Map(named.map((field) => [field.name, field])),
    open,
  }
}

export function findProblems(part: Part, { language, fields, open }: Scope): Problem[] {
  const problems = findSyntaxProblems([part], language.filters)
  const key = part.kind === 'reference' ? part.path[0]?.key : undefined
  if (open || key === undefined || fields.has(key)) return problems
  const message = `The state has no field ${quote(key)}.${suggest(key, fields.keys())}`
  return [{ message, start: part.start, end: part.end }, ...problems]
}
