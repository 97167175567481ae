// What Superstep takes in a template without a word, though it is seldom what was meant.
import type { Literal, Problem, Reference } from '../../template/syntax.js'
import { quote } from '../../value/json.js'
import type { Fields } from './fields.js'
import { language } from './language.js'

const OPENING = /\{\{\s*([A-Za-z_]\w*)(?=\s*[.|[}])(?:[^{}\n]{0,200}\}\}?)?/g

/** Braces around other words are left alone: they are often meant for the model, or for another system. */
const malformed = ({ text, start }: Literal, fields: Fields): Problem[] =>
  [...text.matchAll(OPENING)].flatMap(({ 0: written, 1: name = '', index }) => {
    const prefixed = name.toLowerCase() === 'state'
    if (!prefixed && !fields.has(name)) return []
    const advice = prefixed
      ? 'One is written like {{state.order.items.0 | truncate(80)}}, with names of ASCII letters, digits and "_".'
      : `Did you mean {{state.${name}}}?`
    const message = `${quote(written)} is no reference, and will stay as text. ${advice}`
    return [{ message, start: start + index, end: start + index + written.length }]
  })

const unescaped = ({ filters }: Reference): Problem[] =>
  filters.flatMap(({ name, args: [argument], start, end }) => {
    const [escape] = (typeof argument === 'string' && name === 'join' && /\\[nrt]/.exec(argument)) || []
    if (!escape) return []
    const message = `Arguments have no escapes, so this joins with a backslash and "${escape.slice(1)}".`
    return [{ message: `${message} Put the character itself between the quotes.`, start, end }]
  })

export const findTemplateWarnings = (source: string, fields: Fields): Problem[] =>
  language
    .parse(source)
    .flatMap((part) =>
      part.kind === 'literal' ? malformed(part, fields) : part.kind === 'reference' ? unescaped(part) : [],
    )
