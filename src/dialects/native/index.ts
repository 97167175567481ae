import { withTemplateWarnings } from './template-warnings.js'
import * as E from 'fp-ts/lib/Either.js'
import { DEFAULT_LIMITS } from '../../machine/model/limits.js'
import { NOTHING } from '../../machine/model/run.js'
import { ANY_FIELD, type State } from '../../state/field.js'
import { reduceChecked } from '../../state/reduce.js'
import { nativeLanguage } from '../../template/language.js'
import { fail, type Fault } from '../../value/fault.js'
import { isError } from '../../value/finding.js'
import { describe, isObject, type Json, quote } from '../../value/json.js'
import type { Dialect } from '../dialect.js'
import { Field } from './document.js'
import { readNative, isNative } from './read.js'

/** Tests a rule as the one node of a workflow, so that a case takes the same path as a run. */
export function testRule(rule: Json, state: State): E.Either<Fault, boolean> {
  if (!isObject(rule)) return fail('NODE_INVALID', `Expected a rule, found ${describe(rule)}.`)
  const node = { ...rule, id: 'rule', type: 'condition', next: { true: [], false: [] } }
  const { findings, graphs } = readNative(
    { stepfold: 1, nodes: [node] },
    { workflow: () => undefined, workflowIds: [], fingerprint: () => '' },
  )
  const error = findings.find(isError)
  if (error) return fail(error.code, error.message)
  const snapshot = { state, notes: NOTHING, step: 0, prefix: '', runId: 'run', threadId: 'run', limits: DEFAULT_LIMITS }
  const result = graphs[0]?.nodes.get(node.id)?.executor.run(snapshot)
  return result && E.isLeft(result) ? result : E.right(result?.right.kind === 'done' && result.right.label === 'true')
}

export const native: Dialect = {
  outline: 'a stepfold document, with "stepfold": 1 and "nodes"',
  recognises: isNative,
  read: (document, environment) => readNative(document, environment, withTemplateWarnings),
  language: nativeLanguage,
  condition: testRule,
  reduce(type, reducer, current, write) {
    const field = { type, reducer }
    if (!Field.is(field))
      return fail('REDUCER_INVALID', `There is no reducer ${quote(reducer)} for the type ${quote(type)}.`)
    return reduceChecked({ ...ANY_FIELD, ...field }, current, write)
  },
}
