// Symbolic texts: printing, joining and searching.
import { PROVENANCE } from '../../symbolic/provenance.js'
import { print } from '../../value/print.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import * as F from './functions.js'
import * as V from './value.js'
import type { Value } from './value.js'

const printContainer = (term: Expr): Expr =>
  S.call('print', 'Value', [term], {
    evaluate: ([value]) => print(value),
    axioms: (text) => [
      F.hasKind(text, 'text'),
      S.implies(
        S.or(F.hasKind(term, 'list'), F.hasKind(term, 'object')),
        S.and(S.lt(S.ONE, F.sizeOf(text)), S.not(F.isDecimal(text)), S.not(F.isDate(text))),
      ),
    ],
  })

/** The printed text (VAL-4). */
export function printValue(value: Value): Value {
  const { term } = value
  const forms: [Expr, Expr][] = [
    [V.is(value, 'list', 'object'), printContainer(term)],
    [V.is(value, 'number'), F.printNumber(term)],
    [V.is(value, 'boolean'), S.ite(S.eq(term, F.toTerm(true)), F.toTerm('true'), F.toTerm('false'))],
    [V.is(value, 'text'), term],
  ]
  const text = forms.reduce((rest, [when, form]) => S.ite(when, form, rest), F.toTerm(''))
  return V.mapCases([value], print) ?? V.opaque(text, ['text'])
}

export const INCLUDES = 'includes'

/** Whether one text holds another. */
export const includes = (text: Expr, part: Expr): Expr =>
  S.call(INCLUDES, 'Bool', [text, part], {
    evaluate: ([whole, sought]) => print(whole).includes(print(sought)),
    axioms: (found) => [
      S.implies(S.or(S.eq(part, F.toTerm('')), S.eq(part, text)), found),
      S.implies(S.and(found, F.hasKind(text, 'text'), F.hasKind(part, 'text')), S.lte(F.sizeOf(part), F.sizeOf(text))),
    ],
  })

function joinTwo(a: Value, b: Value): Value {
  const [first, second] = [V.sizeOf(a), V.sizeOf(b)]
  const joined = S.call('join texts', 'Value', [a.term, b.term], {
    evaluate: (parts) => parts.map(print).join(''),
    trace: PROVENANCE.text,
    axioms: (text) => [
      F.hasKind(text, 'text'),
      // Two lone surrogates may join into one code point.
      S.between(0, S.subtract(S.add(first, second), F.sizeOf(text)), 1),
      S.implies(S.eq(first, S.ZERO), S.eq(text, b.term)),
      S.implies(S.eq(second, S.ZERO), S.eq(text, a.term)),
      includes(text, a.term),
      includes(text, b.term),
    ],
    preferences: (text) => [{ holds: S.eq(S.add(first, second), F.sizeOf(text)), rank: S.RANK.realisable }],
  })
  return V.mapCases([a, b], (...parts) => parts.map(print).join('')) ?? V.opaque(joined, ['text'])
}

/** The printed texts of the parts, one after another. */
export const joinTexts = (parts: readonly Value[]): Value =>
  parts.length === 0 ? V.constant('') : parts.map(printValue).reduce(joinTwo)
