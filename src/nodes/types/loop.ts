import * as E from 'fp-ts/lib/Either.js'
import { Rule } from '../../condition/rule.js'
import { done, type Result } from '../../machine/model/executor.js'
import { defineNodeNote } from '../../machine/model/notes.js'
import * as C from '../../value/codec.js'
import { fail } from '../../value/fault.js'
import { type JsonObject, quote, singleton } from '../../value/json.js'
import { andThen, defineNode } from '../define.js'
import { compileRule } from './branch.js'

/** The field that shows each loop's count. It merges, so loops on parallel branches do not conflict. */
export const LOOP_COUNTS = '__loop_iterations'

/**
 * The count that decides, under the loop's id. It is removed when the loop leaves or an enclosing one goes round, while
 * the count in the state stays to be read.
 */
export const LoopCount = defineNodeNote('', C.integer(1))

export const loop = defineNode({
  settings: C.shape({}, { ...Rule.optional, max_steps: C.integer(1) }),
  labels: () => ['continue', 'exit'],
  optionalLabels: ['exhausted'],
  repeats: 'continue',
  compile(settings, context) {
    const { id } = context
    const { max_steps = 10 } = settings
    // Found when first needed: finding them for every loop of a large document would slow its loading.
    let enclosed: readonly string[] | undefined
    const restartInner = (notes: JsonObject): JsonObject =>
      (enclosed ??= context.enclosedLoops()).length === 0
        ? notes
        : { ...Object.fromEntries(enclosed.map((inner) => [inner, null])), ...notes }
    const note = LoopCount.of(id)
    const mayOverflow = context.isWired('exhausted')
    return {
      run: andThen(compileRule(settings, context, [], 'exit'), (holds, { notes }): Result => {
        const count = (note.read(notes) ?? 0) + 1
        const writes = [{ key: LOOP_COUNTS, value: singleton(id, count) }]
        if (!holds && count <= max_steps)
          return E.right({ kind: 'done', writes, label: 'continue', notes: restartInner(note.write(count)) })
        if (holds || mayOverflow) return done({ label: holds ? 'exit' : 'exhausted', writes, notes: note.write(null) })
        const advice = 'Raise its max_steps, or wire its "exhausted" label.'
        return fail(
          'MAX_LOOP_ITERATIONS',
          `The rule of ${quote(id)} still does not hold after ${max_steps} passes. ${advice}`,
        )
      }),
    }
  },
})
