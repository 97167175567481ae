// Short forms, for both front ends.
import type { Json } from '../value/json.js'

/** A value on one line, cut short if it is long. */
export function brief(value: Json, most = 100): string {
  const text = JSON.stringify(typeof value === 'string' ? value.slice(0, most) : value)
  return text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`
