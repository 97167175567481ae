// The unknowns of the search: places in the input or in an answer.
import { type MaybeJson, isList, isObject, type Json, getOwn, pickKeys } from '../value/json.js'
import type { Segment } from '../value/path.js'

/** The input, or one answer as a whole: `{ok}` or `{fail}`. */
export type Source = string

export const INPUT: Source = 'input'

export const answerSource = (node: string, nth: number): Source => `${nth}:${node}`

export interface Variable {
  readonly source: Source
  readonly path: readonly Segment[]
}

export const toVariableId = ({ source, path }: Variable): string =>
  JSON.stringify([source, ...path.map(({ key }) => key)])

/** Whether a change to one may change the other. An index from the end may name any item. */
export const overlap = (a: Variable, b: Variable): boolean =>
  a.source === b.source &&
  a.path.every(({ key, index = 0 }, at) => {
    const other = b.path[at]
    return !other || other.key === key || index < 0 || (other.index ?? 0) < 0
  })

const LONGEST_LIST = 1000

/** A copy with `value` at the path, or with nothing there. `blankAt` gives a container that is missing on the way. */
export function placed(
  root: MaybeJson,
  path: readonly Segment[],
  value: MaybeJson,
  blankAt: (path: readonly Segment[]) => MaybeJson,
  depth = 0,
): MaybeJson {
  const step = path[depth]
  if (!step) return value
  const serves = (found: MaybeJson): boolean => isObject(found) || (isList(found) && step.index !== undefined)
  if (value === undefined && !serves(root)) return root
  const holder = serves(root) ? root : blankAt(path.slice(0, depth))
  const inner = (present: MaybeJson): MaybeJson => placed(present, path, value, blankAt, depth + 1)

  if (step.index === undefined || isObject(holder) || Math.abs(step.index) > LONGEST_LIST) {
    const members = isObject(holder) ? holder : {}
    const member = inner(getOwn(members, step.key))
    return member === undefined ? pickKeys(members, (key) => key !== step.key) : { ...members, [step.key]: member }
  }
  const items: Json[] = isList(holder) ? [...holder] : []
  const needed = step.index < 0 ? -step.index : step.index + 1
  if (value === undefined && items.length < needed) return items
  while (items.length < needed) items.push(items.at(-1) ?? blankAt([...path.slice(0, depth), step]) ?? null)
  const item = inner(items.at(step.index))
  return item === undefined ? items.slice(0, step.index) : items.with(step.index, item)
}
