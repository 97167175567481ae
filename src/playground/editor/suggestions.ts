// What may be typed next in a reference: fields, members, filters and arguments.
import { OPERATOR_NAMES } from '../../condition/operators.js'
import { type Filter, findFilter, listForms, type Parameter, parameterType } from '../../template/filter.js'
import { FILTER_HELP } from '../../template/filters/help.js'
import { segment } from '../../value/path.js'
import { type CursorContext, type Enclosure, readContext } from './cursor-context.js'
import { inferReference } from './infer-reference.js'
import { followPath, type InferredType } from './inferred-type.js'
import { bindItem, type Scope } from './scope.js'

export interface Suggestion {
  readonly label: string
  readonly help: string
  /** What replaces the word, and also the `lead` characters before it. The cursor goes `back` before its end. */
  readonly insert: string
  readonly lead?: number
  readonly back?: number
}

export interface Suggestions extends Pick<CursorContext, 'opening' | 'word' | 'closers'> {
  /** The quote that ends the text, if the word is in one. */
  readonly quote?: string
  readonly options: readonly Suggestion[]
}

/** Whether the dialect reads this as a path of so many steps that ends in the key. */
function endsIn({ language }: Scope, inside: string, key: string, length: number): boolean {
  const [part, other] = language.parse(`{{${inside}}}`)
  return !other && part?.kind === 'reference' && part.path.length === length && part.path.at(-1)?.key === key
}

const inBrackets = (key: string): string => `[${JSON.stringify(key)}]`
const escape = (text: string): string => JSON.stringify(text).slice(1, -1)

const suggestFields = (scope: Scope, lead: number): Suggestion[] =>
  [...scope.fields.values()].flatMap(({ name, help = '', local, hidden }) => {
    const forms = [...(local ? [name] : []), `state.${name}`, name, `state${inBrackets(name)}`]
    const insert = hidden ? undefined : forms.find((form) => endsIn(scope, form, name, 1))
    return insert === undefined ? [] : [{ label: name, help, insert, lead }]
  })

/** A key that is no name goes in brackets, in place of the dot. */
function suggestMembers(scope: Scope, value: InferredType): Suggestion[] {
  const members = value.type === 'list' ? [['0', { help: 'the first item' }] as const] : [...value.members()]
  return members.flatMap(([key, { help }]) => {
    const isPath = (step: string): boolean => ['a', 'state.a'].some((stem) => endsIn(scope, stem + step, key, 2))
    if (isPath(`.${key}`)) return [{ label: key, help, insert: key }]
    return isPath(inBrackets(key)) ? [{ label: key, help, insert: inBrackets(key), lead: 1 }] : []
  })
}

/** Those that work on the value's type come first. */
function suggestFilters({ language }: Scope, { type }: InferredType): Suggestion[] {
  const misfits = ({ takes }: Filter): number =>
    Number(type !== 'any' && takes?.includes(type === 'integer' ? 'number' : type) === false)
  return [...language.filters]
    .sort(([, a], [, b]) => misfits(a) - misfits(b))
    .map(([name, filter]) => {
      const first = filter.parameters?.[0]
      const brackets = !first || first.endsWith('?') ? '' : /^(text|value|path|template)/.test(first) ? '("")' : '()'
      const usage = first ? `${listForms('', filter).join(' or ')} ` : ''
      const help = filter.help ?? (filter.parameters && FILTER_HELP[name]?.[0]) ?? 'A filter of your own.'
      return { label: name, help: usage + help, insert: name + brackets, back: brackets.length / 2 }
    })
}

/** The kinds of argument that the cursor's place may have, in any form of the filter. */
function findParameters({ language }: Scope, enclosure: Enclosure | undefined): Parameter[] {
  if (enclosure?.kind !== 'call') return []
  const { name, args } = enclosure.call
  const filter = findFilter(language.filters, name, args.length)
  return [filter, filter?.overload].flatMap((form) => form?.parameters?.[args.length - 1] ?? [])
}

/** The texts that fit between the brackets. `stem` is the part of a path that has been typed. */
function listTexts(scope: Scope, enclosure: Enclosure, stem: string): Pick<Suggestion, 'label' | 'help'>[] {
  const describe = (members: Iterable<readonly [string, { help?: string }]>): ReturnType<typeof listTexts> =>
    [...members].map(([label, { help = '' }]) => ({ label, help }))
  const value = inferReference(enclosure.subject, scope)
  if (enclosure.kind === 'step')
    return describe(
      enclosure.subject.path.length > 0 ? value.members() : [...scope.fields].filter(([, one]) => !one.hidden),
    )
  const parameters = findParameters(scope, enclosure)
  if (parameters.includes('operator')) return OPERATOR_NAMES.map((label) => ({ label, help: 'operator' }))
  if (!parameters.some((parameter) => parameter.startsWith('path'))) return []
  const members = followPath(value.item(), stem.split('.').slice(0, -1).map(segment)).members()
  return describe([...members].filter(([key]) => !key.includes('.')))
}

/** The template of an `each` is a template of its own, in which quotes are escaped. */
function suggestInTemplate(before: string, word: number, scope: Scope): Suggestions | undefined {
  const characters = [...before.slice(word).matchAll(/\\u.{4}|\\.|[^]/g)]
  const decode = ([written]: RegExpExecArray): string =>
    written.length === 1 ? written : /^\\["\\]$/.test(written) ? written.charAt(1) : ' '
  const inner = suggestAt(characters.map(decode).join(''), scope)
  if (!inner) return undefined
  const locate = (offset: number): number => word + (characters[offset]?.index ?? before.length - word)
  const options = inner.options.map((option) => {
    const { insert, back = 0 } = option
    return { ...option, insert: escape(insert), back: escape(insert.slice(insert.length - back)).length }
  })
  const quote = inner.quote && escape(inner.quote)
  return { ...inner, opening: locate(inner.opening), word: locate(inner.word), quote, options }
}

function suggestInText(
  before: string,
  context: CursorContext,
  enclosure: Enclosure,
  scope: Scope,
): Suggestions | undefined {
  const { opening, closers } = context
  if (findParameters(scope, enclosure).includes('template'))
    return suggestInTemplate(before, context.word, bindItem(scope, inferReference(enclosure.subject, scope).item()))
  const typed = before.slice(context.word)
  const word = context.word + (enclosure.kind === 'call' ? typed.lastIndexOf('.') + 1 : 0)
  const options = listTexts(scope, enclosure, typed).map((text) => ({ ...text, insert: escape(text.label) }))
  return options.length > 0 ? { opening, word, closers, quote: '"', options } : undefined
}

/** Where an expression begins: a field or, between brackets, also a text or another constant. */
function suggestOperands(before: string, { word, enclosure }: CursorContext, scope: Scope): Suggestion[] {
  const hasPrefix = before.endsWith('state.', word)
  const fields = suggestFields(scope, hasPrefix ? 'state.'.length : 0)
  if (!enclosure || hasPrefix) return fields
  const parameters = findParameters(scope, enclosure)
  const texts = listTexts(scope, enclosure, '').map((text) => ({ ...text, insert: JSON.stringify(text.label) }))
  const words = parameters.some((parameter) => parameter.startsWith('value')) ? ['true', 'false', 'null'] : []
  const isConstant = parameters.length > 0 && parameters.every((parameter) => parameterType(parameter).constant)
  return [...texts, ...(isConstant ? [] : fields), ...words.map((label) => ({ label, help: '', insert: label }))]
}

/** The suggestions at the end of a text, or none if it does not end inside a reference. */
export function suggestAt(before: string, scope: Scope): Suggestions | undefined {
  const context = readContext(before, scope)
  if (!context) return undefined
  const { opening, word, closers, expression, enclosure } = context
  if (!expression) return enclosure && suggestInText(before, context, enclosure, scope)
  // A number is being typed, or the dot of one.
  if (enclosure && /[([,]\s*-?\d[\d.]*$/.test(before)) return undefined
  const { path, filters } = expression
  const options =
    filters.length > 0
      ? suggestFilters(scope, inferReference({ path, filters: filters.slice(0, -1) }, scope))
      : path.length > 1
        ? suggestMembers(scope, inferReference({ path: path.slice(0, -1), filters }, scope))
        : suggestOperands(before, context, scope)
  return { opening, word, closers, options }
}
