// Short forms of values and counts, for the command line and the playground.
import { isList, isObject, type Json } from '../value/json.js'

/** As much of a value as its first `most` printed characters can show, so that a huge one is never printed whole. */
function takeStart(value: Json, most: number): Json {
  let left = most
  function take(part: Json): Json {
    left--
    if (typeof part === 'string') return part.slice(0, most)
    if (isList(part)) return part.slice(0, most).flatMap((item) => (left > 0 ? [take(item)] : []))
    if (!isObject(part)) return part
    const keys = Object.keys(part).slice(0, most)
    return Object.fromEntries(keys.flatMap((key) => (left > 0 ? [[key, take(part[key] ?? null)]] : [])))
  }
  return take(value)
}

/** A value on one line, cut short if it is long. */
export function brief(value: Json, most = 100): string {
  const text = JSON.stringify(takeStart(value, most))
  return text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`
