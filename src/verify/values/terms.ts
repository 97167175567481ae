// Evaluates the terms and the tests of a node on symbolic values.
import type { Term, TestFact } from '../../analysis/facts.js'
import { subterms } from '../../analysis/terms.js'
import { findOperator } from '../../symbolic/constraint.js'
import { type Domain, interpretTerm, type Names } from '../../symbolic/interpret-term.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { followPath, makeList, makeObject } from './containers.js'
import { applyFilter, KINDS_OF_TYPE } from './filters.js'
import { mapItems } from './list-filters.js'
import { testRule } from './rules.js'
import { joinTexts } from './text.js'
import * as V from './value.js'
import type { Value } from './value.js'

export interface Scope extends Names<Value> {
  /** How far a list of unknown length is followed. */
  readonly unfoldedItems: number
}

/** A term's form, whatever its place in the document. */
function describeTerm(term: Term): unknown {
  if (term.kind === 'constant') return [term.kind, term.value]
  const inner = subterms(term).map(describeTerm)
  if (term.kind !== 'state' && term.kind !== 'local')
    return [term.kind, term.kind === 'object' ? term.members.map(([key]) => key) : null, inner]
  return [term.bound === true, term.path, term.filters.map(({ name, args }) => [name, args.length]), inner]
}

const createDomain = (unfoldedItems: number): Domain<Value> => ({
  constant: V.constant,
  unknown: (type) => V.anyValue([...new Set([...KINDS_OF_TYPE[type], 'null' as const])]),
  text: joinTexts,
  list: makeList,
  object: (members) => makeObject(new Map(members.map(([key, member]) => [key, V.orNull(member)]))),
  follow: followPath,
  filter: (value, call, args) => applyFilter(call, value, args, unfoldedItems),
  each(list, { body, reads, resolve }) {
    const use = { name: `each ${JSON.stringify(describeTerm(body))}`, list, args: reads, unfoldedItems }
    return mapItems(use, (item, index) => resolve(item, V.fromNumber(index)))
  },
})

export const evaluate = (term: Term, scope: Scope): Value =>
  interpretTerm(term, createDomain(scope.unfoldedItems), scope)

export function evaluateTest({ subject, operator: written, value, strict }: TestFact, scope: Scope): Expr {
  const operator = findOperator(written)
  if (!operator) return S.variable('Bool')
  return testRule({ operator, strict }, evaluate(subject, scope), evaluate(value, scope), scope.unfoldedItems)
}

/** The test of a condition or of an invariant. */
export const evaluateTests = (tests: readonly TestFact[], logic: unknown, scope: Scope): Expr =>
  (logic === 'any' ? S.some : S.all)(tests.map((test) => evaluateTest(test, scope)))
