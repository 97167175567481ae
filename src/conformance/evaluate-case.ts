// This interpreter's answer to a case.
import * as E from 'fp-ts/lib/Either.js'
import { type DialectName, dialectNamed } from '../api/dialects.js'
import { check, load } from '../api/load.js'
import { compileTemplate, render, resolve } from '../api/template.js'
import type { Dialect } from '../dialects/dialect.js'
import type { Script } from '../explore/script.js'
import { simulate } from '../explore/simulate.js'
import { copyState } from '../machine/operations.js'
import type { State } from '../state/field.js'
import type { Fault } from '../value/fault.js'
import { describe, isList, isObject, type Json, type JsonObject, pickKeys } from '../value/json.js'
import { type CaseOf, decodeInputs, isOp, type Op } from './case.js'
import { checkAnswer, runAnswer, unloadable } from './reports.js'
import { answerSession } from './session.js'

const UNSUPPORTED = { unsupported: true }

const toAnswer = (result: E.Either<Fault, Json> | undefined): JsonObject =>
  !result ? UNSUPPORTED : E.isLeft(result) ? { error: result.left.code } : { value: result.right }

/** PHP writes an empty object as `[]`, so that stands for an empty state. */
const orEmpty = (state: Json = {}): Json => (isList(state) && state.length === 0 ? {} : state)

/** Gives `work` a checked copy of the values. If it returns undefined, the case is declined. */
function onState(outside: Json | undefined, work: (state: State) => E.Either<Fault, Json> | undefined): JsonObject {
  const state = copyState(orEmpty(outside), 'The state')
  return toAnswer(E.isLeft(state) ? state : work(state.right))
}

const ANSWERS: { readonly [O in Op]: (given: CaseOf<O>, dialect: DialectName, rules: Dialect) => JsonObject } = {
  render: ({ template, state, budgets }, dialect) =>
    onState(state, (admitted) => {
      const options = { dialect, budgets: budgets && pickKeys(budgets, (key) => budgets[key] !== null) }
      return E.flatMap(compileTemplate(template, options), (compiled) => render(compiled, admitted))
    }),
  resolve: ({ template, state }, dialect) => onState(state, (admitted) => resolve(template, admitted, { dialect })),
  condition: ({ rule, state }, _, { condition }) =>
    onState(
      { rule },
      (values) =>
        condition &&
        E.flatMap(copyState(orEmpty(state), 'The state'), (admitted) => condition(values['rule'] ?? null, admitted)),
    ),
  match: ({ value = null, labels }, _, { match }) =>
    onState({ value }, (values) => match?.(values['value'] ?? null, labels)),
  reduce: ({ type = 'any', reducer = 'replace', current, write }, _, { reduce }) =>
    onState({ write, ...(current !== undefined && { current }) }, (values) =>
      reduce?.(type, reducer, values['current'], values['write'] ?? null),
    ),
  check: ({ workflow, workflows }, dialect) => checkAnswer(check(workflow, { dialect, workflows })),
  run({ workflow, workflows, input, answers }, dialect) {
    const program = load(workflow, { dialect, workflows })
    if (E.isLeft(program)) return runAnswer(unloadable(program.left, dialect === 'native'))
    return runAnswer(simulate(program.right, orEmpty(input) as object, orEmpty(answers) as Script))
  },
  session: answerSession,
}

const malformed = (message: string): JsonObject => ({ error: 'CASE_INVALID', message })

/** The answer to a case, without its id. Members that the op does not know are ignored. */
export function answerCase(given: unknown): JsonObject {
  if (!isObject(given)) return malformed(`A case must be an object; found ${describe(given)}.`)
  const { op, dialect = 'native' } = given
  if (op === undefined) return malformed('A case needs an "op".')
  const rules = dialectNamed(dialect)
  if (!isOp(op) || E.isLeft(rules)) return UNSUPPORTED
  const inputs = decodeInputs(op, { ...given, dialect })
  if (E.isLeft(inputs)) return malformed(inputs.left)
  return ANSWERS[op](inputs.right as never, dialect as DialectName, rules.right)
}
