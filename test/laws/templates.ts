import { deepStrictEqual as same, ok } from 'node:assert'
import { compileTemplate, isRight, orThrow, render } from '../../src/api/index.js'
import { resolve } from '../../src/api/template.js'
import { printTemplate } from '../../src/conformance/generators/templates.js'
import { parseTemplate } from '../../src/template/parse.js'
import {
  anyText,
  bound,
  expression,
  filterCall,
  flag,
  jsonTemplate,
  pieces,
  prose,
  state,
  template,
  value,
} from './inputs.js'
import { about, counterexample, law } from './law.js'
import * as obvious from './obvious/templates.js'

const rendered = (source, fields, options) => orThrow(render(orThrow(compileTemplate(source, options)), fields))
const resolved = (source, fields) => orThrow(resolve(source, fields))
const through = (x, ...filters) =>
  resolved(printTemplate([{ path: ['x'], filters, prefixed: false, blank: '' }]), { x })

const meaning = (piece) =>
  typeof piece === 'string'
    ? piece
    : { path: piece.path, filters: piece.filters.map(({ name, args }) => ({ name, args })) }

function parsed(source) {
  const parts = parseTemplate(source)
  if (parts.some(({ kind }) => kind === 'broken')) return undefined
  return parts.map((part) => part.text ?? meaning({ ...part, path: part.path.map(({ key }) => key) }))
}

about('Templates')

law(
  'print-then-parse-is-the-identity',
  'TPL-2 TPL-4 TPL-7 PATH-1',
  'A syntax tree that is printed and parsed comes back the same.',
  [pieces],
  (parts) => same(parsed(printTemplate(parts)), parts.map(meaning)),
  2,
)

law(
  'the-parser-is-total',
  'TPL-5 TPL-8',
  'Any text has a syntax tree whose parts cover it in order, and either compiles or is `TEMPLATE_REF_INVALID` with a position inside it.',
  [anyText],
  (source) => {
    const parts = parseTemplate(source)
    same([...parts.map(({ start }) => start), source.length], [0, ...parts.map(({ end }) => end)])
    const { left } = compileTemplate(source)
    return (
      !left ||
      (left.code === 'TEMPLATE_REF_INVALID' && left.span.start < left.span.end && left.span.end <= source.length)
    )
  },
  5,
)

law(
  'the-parser-follows-the-grammar',
  'TPL-3 TPL-4 TPL-5 PATH-2',
  'The parser accepts what the grammar, written as a regular expression, does, and reads it alike.',
  [anyText],
  (source) => same(parsed(source), obvious.parse(source)),
  10,
)

law(
  'compiled-equals-naive',
  'TPL-1 PATH-6 FIL-1',
  'A compiled template renders as the obvious evaluator does, with or without `codegen`.',
  [template, state, flag],
  (source, fields, codegen) => same(rendered(source, fields, { codegen }), obvious.render(source, fields)),
  5,
)

law(
  'resolving-equals-naive',
  'RES-1 RES-2 RES-3',
  'A compiled JSON template resolves as the obvious evaluator does.',
  [jsonTemplate, state],
  (source, fields) => same(JSON.stringify(resolved(source, fields)), JSON.stringify(obvious.resolve(source, fields))),
  2,
)

law(
  'filters-match-their-definition',
  'FIL-1',
  'Each filter gives, on any value, what the obvious version does, and never fails.',
  [value, filterCall],
  (x, call) => same(through(x, call), obvious.FILTERS[call.name](x, ...call.args)),
  10,
)

law(
  'plain-text-is-unchanged',
  'TPL-1 TPL-4',
  'A text without `{{` renders as itself, and so does any text once each `{{` is escaped.',
  [anyText, state],
  (source, fields) => {
    const plain = source.replace(/\{+/g, '{')
    same([rendered(plain, fields), rendered(printTemplate([source]), fields)], [plain, source])
  },
)

law(
  'there-is-one-pass',
  'TPL-6 RES-4',
  'A value that looks like a template comes out as it went in.',
  [anyText, state],
  (x, fields) =>
    same([rendered('<{{x}}>', { ...fields, x }), resolved(['{{x}}'], { ...fields, x: [x] })], [`<${x}>`, [[x]]]),
)

law(
  'filters-compose-left-to-right',
  'FIL-1',
  'One more filter on a reference equals that filter on the value of the reference.',
  [expression, filterCall, state],
  (reference, call, fields) =>
    same(
      resolved(printTemplate([{ ...reference, filters: [...reference.filters, call] }]), fields),
      through(resolved(printTemplate([reference]), fields), call),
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
  'the-state-budget-keeps-its-bound',
  'BUD-1 BUD-4 BUD-5',
  'A reference puts in no more tokens than its budget, or than the marker has, and is cut as the obvious version cuts it.',
  [prose, bound],
  (x, budget) => {
    const text = rendered('{{x}}', { x }, { budgets: { state: budget, rag: 1 } })
    ok(obvious.tokens(text) <= Math.max(budget, obvious.tokens(obvious.MARKER)))
    same(text, obvious.cut(x, budget))
  },
  2,
)

law(
  'the-rag-budget-keeps-its-bound',
  'BUD-3 BUD-6',
  'A `rag_context` reference exceeds its budget by no more than a separator and the marker, and is cut as the obvious version cuts it.',
  [prose, bound],
  (x, budget) => {
    const text = rendered('{{rag_context}}', { rag_context: x }, { budgets: { state: 1, rag: budget } })
    ok(obvious.tokens(text) <= budget + obvious.tokens(obvious.SEPARATOR + obvious.MARKER))
    same(text, obvious.cutChunks(x, budget))
  },
  2,
)

counterexample(
  'templates-do-not-concatenate',
  'TPL-3',
  '`{` and `{a` are valid templates, but joined they open a reference that never closes.',
  () => ['{', '{a'].every((source) => isRight(compileTemplate(source))) && !isRight(compileTemplate('{{a')),
)
