// The ways to write a value in a document, best first. The caller takes the first that reads back right.
import { isList, isObject, type Json } from '../../value/json.js'
import { UNPRINTABLE, writeBlock } from './block-scalar.js'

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

/** `old` is how the value was written before, and `indent` the column of its key. */
export function listSerialisations(value: Json, old: string, yaml: boolean, indent: number): string[] {
  if (!yaml || typeof value !== 'string') return [serialiseInline(value, yaml)]
  const quoted = JSON.stringify(value)
  if (UNPRINTABLE.test(value)) return [quoted]
  if (value.includes('\n')) return old.startsWith('"') ? [quoted] : [writeBlock(value, { indent }), quoted]
  const single = `'${value.replaceAll("'", "''")}'`
  return old.startsWith('"') ? [quoted] : old.startsWith("'") ? [single, quoted] : [value, single, quoted]
}
