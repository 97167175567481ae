// The ways to write a value in a document, best first. The caller takes the first that reads back right.
import { stringify } from 'yaml'
import { isList, isObject, type Json } from '../../value/json.js'

const PLAIN = /^(?!(true|false|null)$)[A-Za-z_][\w-]*$/i

/** On one line. JSON is YAML too, but a plain word needs no quotes there. */
export function serialiseInline(value: Json, yaml: boolean): string {
  if (isList(value)) return `[${value.map((item) => serialiseInline(item, yaml)).join(', ')}]`
  if (!isObject(value)) return yaml && typeof value === 'string' && PLAIN.test(value) ? value : JSON.stringify(value)
  const members = Object.entries(value).map(
    ([key, member]) => `${serialiseInline(key, yaml)}: ${serialiseInline(member, yaml)}`,
  )
  return members.length === 0 ? '{}' : `{ ${members.join(', ')} }`
}

function block(text: string, folded: boolean, indent: number): string {
  const defaultStringType = folded ? 'BLOCK_FOLDED' : 'BLOCK_LITERAL'
  const written = stringify({ k: text }, { defaultStringType, defaultKeyType: 'PLAIN', lineWidth: folded ? 110 : 0 })
  return written.slice('k: '.length, -1).replace(/\n(?=.)/g, `\n${' '.repeat(indent)}`)
}

/** `old` is how the value was written before, and `indent` the column of its key. */
export function listSerialisations(value: Json, old: string, yaml: boolean, indent: number): string[] {
  if (!yaml || typeof value !== 'string') return [serialiseInline(value, yaml)]
  const quoted = JSON.stringify(value)
  if (/[^\P{Cc}\n]|\p{Cs}|[\u2028\u2029\ufeff]/u.test(value)) return [quoted]
  if (/^[|>]/.test(old) || value.includes('\n')) return [block(value, old.startsWith('>'), indent), quoted]
  const single = `'${value.replaceAll("'", "''")}'`
  return old.startsWith('"') ? [quoted] : old.startsWith("'") ? [single, quoted] : [value, single, quoted]
}
