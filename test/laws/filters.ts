import { deepStrictEqual as same, ok } from 'node:assert'
import { orThrow, resolve } from '../../src/api/native-template.js'
import { answerCase } from '../../src/conformance/evaluate-case.js'
import { printTemplate } from '../../src/conformance/generators/templates.js'
import { fits } from '../../src/state/field.js'
import { findFilter } from '../../src/template/filter.js'
import { nativeFilters } from '../../src/template/filters/native.js'
import { bound, expression, filterCall, list, operators, prose, state } from './inputs.js'
import { about, law, meets } from './law.js'
import { isBefore } from './obvious/filters.js'
import * as obvious from './obvious/templates.js'
import { application, records, separated } from './template-inputs.js'

const resolved = (source, fields) => orThrow(resolve(source, fields))
const through = (x, call, fields) =>
  resolved(printTemplate([{ path: ['x'], filters: [call], prefixed: false, blank: '' }]), { ...fields, x })

about('Filters')

law(
  'filters-match-their-definition',
  'FIL-1 FIL-18',
  'Each filter gives, on any value, what the obvious version does, and never fails.',
  [application, state],
  ([x, call], fields) => {
    const result = through(x, call, fields)
    meets('it gives something', result !== null)
    same(result, obvious.call(x, call, fields))
  },
  { effort: 20, premises: { 'it gives something': 50 } },
)

law(
  'filters-keep-to-their-types',
  'FIL-1',
  'A filter gives null on a type that its definition does not take, and otherwise the type that its definition gives.',
  [application, state],
  ([x, call], fields) => {
    const { takes = ['any'], gives } = findFilter(nativeFilters, call.name, call.args.length)
    const result = through(x, call, fields)
    return meets('another type', !takes.some((type) => fits(type, x))) ? result === null : fits(gives, result)
  },
  { effort: 5, premises: { 'another type': 5 } },
)

law(
  'filters-compose-left-to-right',
  'FIL-1',
  'One more filter on a reference equals that filter on the value of the reference.',
  [expression, filterCall, state],
  (reference, call, fields) =>
    same(
      resolved(printTemplate([{ ...reference, filters: [...reference.filters, call] }]), fields),
      through(resolved(printTemplate([reference]), fields), call, fields),
    ),
  2,
)

law(
  'truncate-keeps-its-bound',
  'FIL-10 VAL-8',
  '`truncate(n)` gives at most n code points, splits none, and changes nothing the second time.',
  [prose, bound],
  (x, most) => {
    const call = { name: 'truncate', args: [most] }
    const short = through(x, call)
    return [...short].length <= most && short.isWellFormed() && through(short, call) === short
  },
)

law(
  'sort-is-a-stable-permutation',
  'FIL-23',
  '`sort` gives each item once, in ascending order, and items that it cannot tell apart in the order that they had.',
  [records],
  (x) => {
    const sorted = resolved('{{x | sort("k")}}', { x })
    same(
      sorted.toSorted((a, b) => a.n - b.n),
      x,
    )
    sorted.slice(1).forEach((item, at) => {
      const before = sorted[at]
      ok(isBefore(before.k, item.k) || (meets('a tie') && !isBefore(item.k, before.k) && before.n < item.n))
    })
  },
  { effort: 2, premises: { 'a tie': 30 } },
)

law(
  'chunk-then-flatten-is-the-identity',
  'FIL-25 FIL-28',
  '`chunk(n)` and then `flatten` give the list back, even a list of lists.',
  [list, bound],
  (x, most) => {
    const n = (most % 3) + 1
    meets('several chunks', x.length > n)
    same(resolved('{{x | chunk(n) | flatten}}', { x, n }), x)
  },
  { premises: { 'several chunks': 20 } },
)

law(
  'split-then-join-is-the-identity',
  'FIL-9 FIL-31',
  '`split(s)` and then `join(s)` give the text back, even if s is empty.',
  [separated],
  ([x, s]) => {
    meets('it occurs', s !== '' && x.includes(s))
    same(resolved('{{x | split(s) | join(s)}}', { x, s }), x)
  },
  { effort: 2, premises: { 'it occurs': 20 } },
)

law(
  'where-agrees-with-a-condition',
  'FIL-29',
  '`where` with an operator keeps exactly the items for which a `condition` with that rule is true.',
  [records],
  (x) => {
    const wanted = x[0]?.k ?? null
    for (const operator of operators) {
      const rule = { state_key: 'item.k', operator, value: '{{wanted}}' }
      const kept = x.filter((item) => answerCase({ op: 'condition', rule, state: { item, wanted } }).value)
      if (operator === 'gte') meets('an order divides the items', kept.length > 0 && kept.length < x.length)
      same(resolved(`{{x | where("k", "${operator}", wanted)}}`, { x, wanted }), kept)
    }
  },
  { effort: 0.25, premises: { 'an order divides the items': 10 } },
)
