// What may be typed next in a reference. The dialect's parser is asked what is one, so no grammar is repeated here.
import { isSegment, type Reference } from '../../template/syntax.js'
import { brief } from '../../source/brief.js'
import { type MaybeJson, isObject } from '../../value/json.js'
import { follow } from '../../value/path.js'
import type { Scope } from './scope.js'

export interface Suggestion {
  readonly label: string
  readonly help: string
  /** What replaces the text from `from`. The cursor goes `back` characters before its end. */
  readonly insert: string
  readonly back: number
}

export interface Suggestions {
  /** Where the word being typed begins, and where the text that an offer replaces does. */
  readonly word: number
  readonly from: number
  readonly offers: readonly Suggestion[]
}

/** The reference that this text ends in, if it does. */
function lastReference({ language }: Scope, text: string): Reference | undefined {
  const part = language.parse(text).at(-1)
  return part?.kind === 'reference' ? part : undefined
}

const endsIn = (scope: Scope, inside: string, key: string, length: number): boolean => {
  const path = lastReference(scope, `{{${inside}}}`)?.path
  return path?.length === length && path.at(-1)?.key === key
}

const fieldOffers = (scope: Scope): Suggestion[] =>
  [...scope.fields.values()].flatMap(({ name, help = '', local, hidden }) => {
    const forms = local ? [name, `state.${name}`] : [`state.${name}`, name]
    const insert = hidden ? undefined : forms.find((form) => endsIn(scope, form, name, 1))
    return insert === undefined ? [] : [{ label: name, help, insert, back: 0 }]
  })

function memberOffers(scope: Scope, stem: string): Suggestion[] {
  const path = lastReference(scope, `{{${stem}}}`)?.path ?? []
  const value = path.length > 0 ? follow(scope.options.state as MaybeJson, path.filter(isSegment)) : undefined
  return Object.entries(isObject(value) ? value : {})
    .filter(([key]) => endsIn(scope, `${stem}.${key}`, key, path.length + 1))
    .map(([key, member]) => ({ label: key, help: brief(member, 48), insert: key, back: 0 }))
}

const filterOffers = ({ language }: Scope): Suggestion[] =>
  [...language.filters].map(([name, { help, parameters }]) => {
    const first = parameters?.[0]
    const [rest, back] =
      first === undefined ? ['', 0] : /^(text|value|path|template)/.test(first) ? ['("")', 2] : ['()', 1]
    return { label: name, help, insert: name + rest, back }
  })

/** The offers at the end of a text, or none if it does not end inside a reference. */
export function suggestAt(before: string, scope: Scope): Suggestions | undefined {
  let word = before.length
  while (word > 0 && /[\p{L}\p{M}\p{N}_-]/u.test(before.charAt(word - 1))) word--
  const head = before.slice(0, word).trimEnd()
  if (head.endsWith('|')) {
    const inReference = lastReference(scope, `${head.slice(0, -1)}}}`)
    return inReference && { word, from: word, offers: filterOffers(scope) }
  }
  const braces = head.lastIndexOf('{{')
  if (braces === -1) return undefined
  const stem = before.slice(braces + 2, word).trimStart()
  const from = word - stem.length
  const opens = ['state.a', 'a'].some((name) => lastReference(scope, `${before.slice(0, from)}${name}}}`))
  if (!opens) return undefined
  if (stem === '' || stem === 'state.') return { word, from, offers: fieldOffers(scope) }
  return stem.endsWith('.') ? { word, from: word, offers: memberOffers(scope, stem.slice(0, -1)) } : undefined
}
