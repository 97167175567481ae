import { deepStrictEqual as same, ok } from 'node:assert'
import { evaluateTerm, lookupsIn } from '../../src/analysis/terms.js'
import {
  compileTemplate,
  isRight,
  orThrow,
  parseTemplate,
  printTemplate as printParsed,
  render,
  resolve,
} from '../../src/api/native-template.js'
import { printTemplate } from '../../src/conformance/generators/templates.js'
import { treeTerm } from '../../src/nodes/compile/terms.js'
import { nativeLanguage } from '../../src/template/language.js'
import { parseTree } from '../../src/template/tree.js'
import { anyText, bound, jsonTemplate, pieces, prose, state, template } from './inputs.js'
import { about, counterexample, law, meets } from './law.js'
import * as obvious from './obvious/templates.js'
import { damagedTemplate } from './template-inputs.js'

const rendered = (source, fields, options) => orThrow(render(orThrow(compileTemplate(source, options)), fields))
const resolved = (source, fields) => orThrow(resolve(source, fields))
const toTerm = (source) => treeTerm(parseTree(source, [], parseTemplate), { language: nativeLanguage })

/** A step of a generated, an obvious or a parsed tree, in the form of the last. */
function normaliseStep(step) {
  if (typeof step === 'string')
    return /^(0|-?[1-9]\d*)$/.test(step) ? { key: step, index: Number(step) } : { key: step }
  if (!('by' in step)) return step
  if (Number.isInteger(step.by)) return { key: String(step.by), index: step.by }
  return typeof step.by === 'string' ? { key: step.by } : { by: meaning(step.by) }
}

/** A piece or an argument without its spans and its spelling. */
function meaning(piece) {
  if (typeof piece !== 'object' || piece === null) return piece
  if ('text' in piece) return piece.text
  const filters = piece.filters.map(({ name, args }) => ({ name, args: args.map(meaning) }))
  return { path: piece.path.map(normaliseStep), filters }
}

function parsed(source) {
  const parts = parseTemplate(source)
  return parts.some(({ kind }) => kind === 'broken') ? undefined : parts.map(meaning)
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
  'parse-then-print-keeps-the-tree',
  'TPL-4 TPL-7 TPL-9 PATH-8',
  'Printing a parsed template and parsing it again gives the same tree.',
  [anyText, damagedTemplate],
  (...sources) => {
    for (const source of sources.filter(parsed)) {
      meets('a reference with brackets', /\{\{[^}]*\[/.test(source))
      same(parsed(printParsed(parseTemplate(source))), parsed(source))
    }
  },
  { effort: 3, premises: { 'a reference with brackets': 10 } },
)

law(
  'the-parser-is-total',
  'TPL-5 TPL-8',
  'Any text has a syntax tree whose parts cover it in order, and either compiles or is `TEMPLATE_REF_INVALID` with a position inside it.',
  [anyText, damagedTemplate],
  (...sources) => {
    for (const source of sources) {
      const parts = parseTemplate(source)
      same([...parts.map(({ start }) => start), source.length], [0, ...parts.map(({ end }) => end)])
      const { left } = compileTemplate(source)
      if (meets('a refusal', left !== undefined))
        ok(left.code === 'TEMPLATE_REF_INVALID' && left.span.start < left.span.end && left.span.end <= source.length)
    }
  },
  { effort: 5, premises: { 'a refusal': 30 } },
)

law(
  'the-parser-follows-the-grammar',
  'TPL-3 TPL-4 TPL-5 PATH-2',
  'The parser accepts what the grammar, written out rule by rule, does, and reads it alike.',
  [anyText, damagedTemplate],
  (...sources) =>
    same(
      sources.map(parsed),
      sources.map((source) => obvious.parse(source)?.map(meaning)),
    ),
  5,
)

law(
  'compiled-equals-naive',
  'TPL-1 PATH-6 FIL-1',
  'A compiled template renders as the obvious evaluator does.',
  [template, state],
  (source, fields) => same(rendered(source, fields), obvious.render(source, fields)),
  5,
)

law(
  'codegen-equals-closures',
  'TPL-1',
  'A template renders alike with and without `codegen`.',
  [template, state],
  (source, fields) => same(rendered(source, fields, { codegen: true }), rendered(source, fields)),
  3,
)

law(
  'terms-mean-what-templates-do',
  'TPL-9 FIL-36',
  'The term that the analyses see has the value of its template, even on only those fields that it is said to read.',
  [jsonTemplate, state],
  (source, fields) => {
    const term = toTerm(source)
    const reads = lookupsIn(term).map(({ path }) => path[0].key)
    meets(
      'a nested read',
      lookupsIn(term).some((lookup) => lookupsIn(lookup).length > 1),
    )
    const read = Object.fromEntries(Object.entries(fields).filter(([key]) => reads.includes(key)))
    same(JSON.stringify(orThrow(evaluateTerm(term, read)) ?? null), JSON.stringify(resolved(source, fields)))
  },
  { effort: 3, premises: { 'a nested read': 10 } },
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
