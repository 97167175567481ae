// The first state of a run that goes on from the last run of its thread.
import { orThrow } from '../../api/result.js'
import type { Program } from '../../machine/model/graph.js'
import { copyState } from '../../machine/operations.js'
import { decisionKey } from '../../nodes/types/route.js'
import { errorKey } from '../../nodes/wrappers/effect.js'
import { reduce } from '../../state/reduce.js'
import { fieldOf, isReserved, type State } from '../../state/field.js'
import { getOwn, pickKeys } from '../../value/json.js'
import type { FirstState } from '../first-run.js'

/** With `true`, all that the workflow has a field for is carried, except what the last run noted about its own nodes. */
export function carryState(
  { graph }: Program,
  last: State,
  input: object,
  carry: true | readonly string[],
): FirstState {
  const notes = new Set([...graph.nodes.keys()].flatMap((id) => [errorKey(id), decisionKey(id)]))
  const carried = pickKeys(last, (key) =>
    carry === true
      ? !isReserved(key) && !notes.has(key) && fieldOf(graph.schema, key) !== undefined
      : carry.includes(key),
  )
  const written = Object.entries(orThrow(copyState(input, 'The input'))).map(([key, value]) => {
    const [field, current] = [fieldOf(graph.schema, key), getOwn(carried, key)]
    return [key, field && current !== undefined ? orThrow(reduce(field, current, value)) : value] as const
  })
  const isPrivate = (key: string): boolean => fieldOf(graph.schema, key)?.private === true
  return {
    input: { ...pickKeys(carried, (key) => !isPrivate(key)), ...Object.fromEntries(written) },
    ...(Object.keys(carried).some(isPrivate) && { carried: pickKeys(carried, isPrivate) }),
  }
}
