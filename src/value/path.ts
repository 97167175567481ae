import { type MaybeJson, isList, isObject, type JsonObject, getOwn } from './json.js'

/** One step of a path: the member that it takes of an object and, if it has one, the item that it takes of a list. */
export interface Segment {
  readonly key: string
  /** A negative index counts from the end. */
  readonly index?: number
}

const INDEX = /^(?:0|-?[1-9]\d*)$/

export const segment = (key: string): Segment => (INDEX.test(key) ? { key, index: Number(key) } : { key })

/** The step that a value in brackets stands for: a text is exactly a key, and an integer is as after a dot. */
export const toSegment = (value: MaybeJson): Segment | undefined =>
  typeof value === 'string'
    ? { key: value }
    : typeof value === 'number' && Number.isInteger(value)
      ? { key: String(value), index: value }
      : undefined

/** The value at a path. Only a value's own members exist. */
export function follow(root: MaybeJson, path: readonly Segment[]): MaybeJson {
  let value = root
  for (const { key, index } of path) {
    if (isList(value)) value = index === undefined ? undefined : value.at(index)
    else if (isObject(value)) value = getOwn(value, key)
    else return undefined
  }
  return value
}

/** What a step in brackets takes of a value. */
export function takeStep(value: MaybeJson, by: MaybeJson): MaybeJson {
  const segment = toSegment(by)
  return segment && follow(value, [segment])
}

/** The member under a key that `isPlain`. */
export const readPlain = (value: MaybeJson, key: string): MaybeJson => (isObject(value) ? value[key] : undefined)

/** A key that is no index, and that no object inherits, needs no test for being an own member. */
export const isPlain = ({ key, index }: Segment): boolean =>
  index === undefined && readPlain(Object.prototype as JsonObject, key) === undefined
