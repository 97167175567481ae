import * as E from 'fp-ts/lib/Either.js'
import type { State } from '../../state/field.js'
import { takeSnapshot } from '../../state/working-copy.js'
import * as C from '../../value/codec.js'
import { callUserCode, fail, type Fault } from '../../value/fault.js'
import { describe, quote, quoteAll } from '../../value/json.js'
import { answered, type ParsedAnswer } from '../compile/request-node.js'
import { andThen, defineNode, type Evaluate, type NodeContext, readAll } from '../define.js'
import { reportRepeats } from './branch.js'

export const Choices = C.list(C.name, 1)

export const decisionKey = (id: string): string => `decision_${id}`

/** Takes a label that is exactly one of the choices. */
export function compileChoices(
  choices: readonly string[],
  context: NodeContext,
): (chosen: unknown) => E.Either<Fault, ParsedAnswer> {
  reportRepeats(choices, context, (index) => ['choices', index])
  context.expects({ answer: { kind: 'unknown', type: 'string' }, schema: { enum: choices } })
  return (chosen) => {
    const label = choices.find((choice) => choice === chosen)
    if (label !== undefined) return E.right({ answer: label, label })
    return fail(
      'CHOICE_INVALID',
      `${quote(context.id)} got ${describe(chosen)}, which is none of its choices: ${quoteAll(choices)}.`,
    )
  }
}

export const route = defineNode({
  settings: C.shape({ predicate: C.name, choices: Choices }, { reads: C.list(C.name) }),
  effect: 'computes',
  output: decisionKey,
  alwaysWrites: true,
  labels: ({ choices }) => choices,
  compile({ predicate: name, choices, reads = [] }, context) {
    const predicate = context.predicate(name, ['predicate'])
    const choose = compileChoices(choices, context)
    const seen: Evaluate<State> =
      reads.length === 0
        ? ({ state }) => E.right(state)
        : readAll(Object.fromEntries(reads.map((key, index) => [key, context.field(key, ['reads', index])])))
    const call = (state: State): E.Either<Fault, unknown> =>
      callUserCode('EFFECT_FAILED', () => predicate?.(takeSnapshot(state)))
    return {
      question: andThen(seen, (state) => E.right({ predicate: name, choices, state })),
      run: andThen(andThen(andThen(seen, call), choose), (taken) => answered(taken)),
    }
  },
})
