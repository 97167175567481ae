// What a moment of a run changed in the state.
import type { State } from '../../state/field.js'
import { equal } from '../../value/equality.js'
import { type MaybeJson, getOwn } from '../../value/json.js'

interface Change {
  readonly key: string
  readonly before: MaybeJson
  readonly after: MaybeJson
}

export const diffStates = (earlier: State, later: State): Change[] =>
  Object.entries(later)
    .map(([key, after]) => ({ key, before: getOwn(earlier, key), after }))
    .filter(({ before, after }) => before === undefined || !equal(before, after))
