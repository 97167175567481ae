import { deepStrictEqual as same } from 'node:assert'
import { holds } from '../../src/condition/operators.js'
import { answerCase } from '../../src/conformance/evaluate-case.js'
import { alike, boundaries, flag, flags, operators, ordered, rule, state, value } from './inputs.js'
import { about, always, counterexample, law, meets } from './law.js'
import { namesIn, parse } from './obvious/templates.js'
import * as obvious from './obvious/values.js'
import { comparable } from './template-inputs.js'

about('Rules')

const COMPLEMENTS = [
  ['empty', 'not_empty'],
  ['equals', 'not_equals'],
  ['is_null', 'is_not_null'],
]

law(
  'negations-are-complements',
  'RULE-3 RULE-4 RULE-10',
  'Exactly one holds of `empty` and `not_empty`, of `equals` and `not_equals`, and of `is_null` and `is_not_null`.',
  [alike, flag],
  ([a, b], strict) => COMPLEMENTS.every(([yes, no]) => holds(yes, a, b, strict) !== holds(no, a, b, strict)),
)

law(
  'equals-is-an-equivalence',
  'RULE-4 RULE-5',
  '`equals` is reflexive, symmetric and transitive, strict or not.',
  [alike, flag],
  ([a, b, c], strict) => {
    const equals = (x, y) => holds('equals', x, y, strict)
    return (
      equals(a, structuredClone(a)) && equals(a, b) === equals(b, a) && (!equals(a, b) || equals(b, c) === equals(a, c))
    )
  },
  3,
)

law(
  'strict-equals-implies-equals',
  'RULE-5',
  'What is strictly equal is equal.',
  [alike],
  ([a, b]) => !holds('equals', a, b, true) || holds('equals', a, b),
)

const studioEquals = (x, value) =>
  answerCase({ op: 'condition', dialect: 'neuron', rule: { state_key: 'x', operator: 'equals', value }, state: { x } })
    .value

counterexample(
  'studio-equals-is-no-equivalence',
  'RULE-4',
  'In the `neuron` dialect it is not transitive: 0 equals null, and null equals `""`, but 0 does not equal `""`.',
  () => studioEquals(null, 0) && studioEquals(null, '') && !studioEquals(0, ''),
)

law(
  'order-operators-agree',
  'RULE-7 RULE-8 RULE-9',
  '`gt` mirrors `lt`, and `gte` mirrors `lte`. On a comparable pair `gt` is the negation of `lte`; on any other, none of the four holds.',
  [ordered, ordered],
  (a, b) => {
    const [gt, gte, lt, lte] = ['gt', 'gte', 'lt', 'lte'].map((operator) => holds(operator, a, b))
    same([gt, gte], [holds('lt', b, a), holds('lte', b, a)])
    same([gt, lt], gte || lte ? [!lte, !gte] : [false, false])
    same(gte, obvious.holds('gte', a, b))
  },
  3,
)

law(
  'order-is-transitive',
  'RULE-7 RULE-8',
  'If a is at most b, and b at most c, then a is at most c.',
  [comparable],
  (values) =>
    [0, 1, 2].every((middle) => {
      const [b, others] = [values[middle], values.toSpliced(middle, 1)]
      return [others, others.toReversed()].every(([a, c]) => {
        if (!holds('lte', a, b) || !holds('lte', b, c)) return true
        return meets(String(a).includes(':') ? 'a chain of dates' : 'a chain of numbers') && holds('lte', a, c)
      })
    }),
  { effort: 5, premises: { 'a chain of dates': 40, 'a chain of numbers': 40 } },
)

law(
  'order-is-exact',
  'RULE-7 RULE-8',
  'Decimal texts and dates are ordered as the fractions that they spell are.',
  [comparable],
  ([a, b]) => ['lt', 'lte'].every((operator) => holds(operator, a, b) === obvious.holds(operator, a, b)),
  3,
)

law(
  'a-list-contains-its-items',
  'RULE-6',
  'A list contains each of its items, and a text the printed text of what was put in it.',
  [value, value, flag],
  (a, b, strict) => holds('contains', [a, b], b, strict) && holds('contains', `<${obvious.printed(a)}>`, a, strict),
)

law(
  'a-rule-reads-only-its-paths',
  'RULE-1 RULE-2',
  'Changing the fields that a rule does not name never changes its result.',
  [rule, state, state],
  (given, before, other) => {
    const sources = [`{{${given.state_key}}}`, typeof given.value === 'string' ? given.value : '']
    const named = sources.flatMap(parse).flatMap(namesIn)
    const part = (fields, isNamed) => Object.entries(fields).filter(([key]) => named.includes(key) === isNamed)
    const test = (fields) => answerCase({ op: 'condition', rule: given, state: fields })
    same(test(Object.fromEntries([...part(before, true), ...part(other, false)])), test(before))
  },
)

always(
  'operators-match-their-definition',
  'RULE-3 RULE-4 RULE-6 RULE-7 RULE-8 RULE-10',
  'Each operator, strict or not, gives what the obvious version does.',
  [operators, flags, boundaries, boundaries],
  (operator, strict, subject, given) =>
    holds(operator, subject, given, strict) === obvious.holds(operator, subject, given, strict),
)
