// From syntax trees to the terms that the analyses read.
import type { Call, Lookup, Term } from '../../analysis/facts.js'
import { STEP, stepFilter } from '../../analysis/terms.js'
import { type Compiled, type CompileOptions, compileReference } from '../../template/compile.js'
import { findFilter, takesTemplate } from '../../template/filter.js'
import { explainCall } from '../../template/problems.js'
import {
  type Argument,
  constantSteps,
  type FilterCall,
  isEachName,
  isExpression,
  isSegment,
  type Part,
  type Reference,
  rootName,
  type Step,
} from '../../template/syntax.js'
import type { Tree } from '../../template/tree.js'
import type { DocumentPath } from '../../value/finding.js'
import type { MaybeJson } from '../../value/json.js'

export const UNKNOWN: Term = { kind: 'unknown', type: 'any' }

/** The local `answer`. */
export const answerAt = (at: DocumentPath): Lookup => ({ kind: 'local', path: [{ key: 'answer' }], filters: [], at })

interface Context extends Pick<CompileOptions, 'language' | 'locals'> {
  readonly inEach?: boolean
}

/** The local that holds a call's value while the call is evaluated on its own. */
const PIPED = '|'

/** Evaluates one step or one filter. Few are ever evaluated alone, so it is compiled at its first use. */
function evaluateAlone(path: readonly Step[], filters: readonly FilterCall[], context: Context): Call['evaluate'] {
  let compiled: Compiled<MaybeJson> | undefined
  return (value) => (state, locals) => {
    compiled ??= compileReference(
      { kind: 'reference', path: [{ key: PIPED }, ...path], filters, start: 0, end: 0 },
      {
        language: context.language,
        locals: new Set([PIPED, ...(context.locals ?? []), ...(context.inEach ? ['item', 'index'] : [])]),
      },
    )
    return compiled(state, { ...locals, [PIPED]: value ?? null })
  }
}

const argumentTerm = (argument: Argument, at: DocumentPath, context: Context): Term =>
  isExpression(argument) ? toLookup(argument, at, context) : { kind: 'constant', value: argument }

function stepCall(step: Step, at: DocumentPath, context: Context): Call {
  const key = !isSegment(step) ? step.by : String(step.index) === step.key ? Number(step.key) : step.key
  const evaluate = evaluateAlone([step], [], context)
  return { name: STEP, args: [argumentTerm(key, at, context)], filter: stepFilter, evaluate }
}

function filterCall(call: FilterCall, at: DocumentPath, context: Context): Call {
  const { name, args, body } = call
  const { filters } = context.language
  const filter = findFilter(filters, name, args.length)
  return {
    name,
    args: args.map((argument) => argumentTerm(argument, at, context)),
    body: body && takesTemplate(filter) ? resolvedTerm(body, at, { ...context, inEach: true }) : undefined,
    filter: explainCall(call, filters) === undefined ? filter : undefined,
    evaluate: evaluateAlone([], [call], context),
  }
}

export function toLookup(reference: Reference, at: DocumentPath, context: Context): Lookup {
  const { path, filters, start, end } = reference
  const known = constantSteps(path)
  const bound = context.inEach && isEachName(rootName(reference))
  return {
    kind: bound || context.locals?.has(rootName(reference)) ? 'local' : 'state',
    ...(bound && { bound }),
    path: known,
    filters: [
      ...path.slice(known.length).map((step) => stepCall(step, at, context)),
      ...filters.map((call) => filterCall(call, at, context)),
    ],
    at,
    span: { start, end },
  }
}

export const textTerm = (parts: readonly Part[], at: DocumentPath, context: Context): Term => ({
  kind: 'text',
  parts: parts.map((part) =>
    part.kind === 'literal'
      ? { kind: 'constant', value: part.text }
      : part.kind === 'reference'
        ? toLookup(part, at, context)
        : UNKNOWN,
  ),
})

function resolvedTerm(parts: readonly Part[], at: DocumentPath, context: Context): Term {
  const sole = context.language.soleReference(parts)
  return sole ? toLookup(sole, at, context) : textTerm(parts, at, context)
}

export function treeTerm(tree: Tree, context: Context): Term {
  switch (tree.kind) {
    case 'constant':
      return tree
    case 'text':
      return resolvedTerm(tree.parts, tree.at, context)
    case 'list':
      return { kind: 'list', items: tree.items.map((item) => treeTerm(item, context)) }
    case 'object':
      return { kind: 'object', members: tree.members.map(([key, member]) => [key, treeTerm(member, context)]) }
  }
}
