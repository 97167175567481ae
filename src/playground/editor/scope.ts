// What a template is edited against.
import type { DialectName } from '../../api/dialects.js'
import { orThrow } from '../../api/result.js'
import { findLanguage } from '../../api/template.js'
import { type UserFilter, withUserFilters } from '../../template/filters/user.js'
import type { Language } from '../../template/language.js'
import { findProblems as findSyntaxProblems, findReads } from '../../template/problems.js'
import { isEachName, type Part, type Problem, rootName } from '../../template/syntax.js'
import { type JsonObject, getOwn, type MaybeJson, quote } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import { fromSchema } from './from-schema.js'
import { fromSample, fromType, type InferredType, unite } from './inferred-type.js'

/** A name that a reference may begin with. */
export interface EditorField {
  readonly name: string
  /** A line of help, such as the field's type. */
  readonly help?: string
  /** It is no field of the state, so it is written without `state.`, as `answer` is. */
  readonly local?: boolean
  /** It is allowed, but not offered. */
  readonly hidden?: boolean
  /** A JSON Schema of its value. The members that it names are offered after a dot. */
  readonly schema?: object | boolean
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

/** A field with what is known of its value. The playground gives these, since it knows more than a schema says. */
export interface TypedField extends EditorField {
  readonly inferred: () => InferredType
}

export interface Scope {
  readonly options: EditorOptions
  readonly language: Language
  readonly fields: ReadonlyMap<string, TypedField>
  readonly open: boolean
}

export function createScope(options: EditorOptions): Scope {
  const { fields, state = {}, open = fields === undefined } = options
  const language = orThrow(findLanguage(options.dialect))
  const named = (fields ?? Object.keys(state)).map((field) => (typeof field === 'string' ? { name: field } : field))
  const addType = (field: EditorField & Partial<TypedField>): TypedField => ({
    ...field,
    inferred: () =>
      unite([
        fromSample(getOwn(state as JsonObject, field.name)),
        field.inferred?.() ?? fromSchema(field.schema as MaybeJson),
      ]),
  })
  return {
    options,
    language: { ...language, filters: withUserFilters(language.filters, options.filters) },
    fields: new Map(named.map((field) => [field.name, addType(field)])),
    open,
  }
}

/** The scope inside the template of an `each`. */
export function bindItem(scope: Scope, item: InferredType): Scope {
  const locals = [
    { name: 'item', help: 'the item', local: true, inferred: () => item },
    { name: 'index', help: 'its index, from 0', local: true, inferred: () => fromType('integer') },
  ]
  const outer = [...scope.fields.values()].filter(({ name }) => !isEachName(name))
  return { ...scope, fields: new Map([...locals, ...outer].map((field) => [field.name, field])) }
}

export function findProblems(part: Part, { language, fields, open }: Scope): Problem[] {
  const unknown = findReads([part], language.filters).flatMap((read) => {
    const key = rootName(read)
    if (open || fields.has(key)) return []
    return {
      message: `The state has no field ${quote(key)}.${suggest(key, fields.keys())}`,
      start: read.start,
      end: read.end,
    }
  })
  return [...unknown, ...findSyntaxProblems([part], language.filters)].sort((a, b) => a.start - b.start)
}
