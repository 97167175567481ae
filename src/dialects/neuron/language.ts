// Studio's placeholders. They have no filters and no escape, and whatever is not one is left as written.
import type { Language } from '../../template/language.js'
import type { Part } from '../../template/syntax.js'
import { quote } from '../../value/json.js'
import { segment } from '../../value/path.js'
import { scanning } from '../scan.js'
import { print } from './print.js'

const VAULT_NAME = /^var\.[A-Z][A-Z0-9_]*$/

/** Undefined for a name that is left as written. */
function toPart({ 0: written, 1: name = '', index }: RegExpExecArray): Part | undefined {
  const span = { start: index, end: index + written.length }
  if (!name.startsWith('var.')) return { kind: 'reference', path: name.split('.').map(segment), filters: [], ...span }
  if (!VAULT_NAME.test(name)) return undefined
  const message = `${quote(name)} names a variable of Studio's vault, which is empty here. Give the value in the state.`
  return { kind: 'broken', problem: { message, ...span }, ...span }
}

const createLanguage = (placeholder: RegExp): Language => ({
  parse: scanning(placeholder, toPart),
  soleReference: () => undefined,
  print,
  filters: new Map(),
})

/** Studio 3.7.1: dot paths, with white space allowed inside the braces. */
export const pathLanguage = createLanguage(/\{\{[ \t-\r]*([\w.]+)[ \t-\r]*\}\}/g)

/** Studio 0.1.2: top-level keys only. */
export const flatLanguage = createLanguage(/\{\{(\w+)\}\}/g)
