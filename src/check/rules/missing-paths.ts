// READ_NEVER_SET: a path that leads to nothing, whatever the run. It renders as no text, and fails each comparison.
import type { Lookup, Term } from '../../analysis/facts.js'
import { subterms } from '../../analysis/terms.js'
import { quote } from '../../value/json.js'
import type { Segment } from '../../value/path.js'
import { suggest } from '../../value/suggest.js'
import { findConstantStep, findItemPath, type ShapeFinder, type TermScope } from '../dataflow/abstract-values.js'
import { describeShape, type Shape, stepInto, typeOfOption } from '../dataflow/shapes.js'

export interface MissingPath {
  readonly lookup: Lookup
  readonly message: string
}

function explain(shape: Shape, owner: string, { key }: Segment): string {
  const keys = shape.flatMap((option) => ('type' in option ? (option.keys ?? []) : []))
  const types = shape.map(typeOfOption)
  if (types.includes('object') || types.includes('any'))
    return `The schema of ${owner} allows no member ${quote(key)}.${suggest(key, new Set(keys))}`
  const opening = `There is no member ${quote(key)} in ${owner}, which is ${describeShape(shape)}.`
  if (key === 'length' || key === 'size') return `${opening} Use the filter length.`
  if (types.includes('list')) return `${opening} Take an item first, by its index or the filter first, or use pluck.`
  if (types.includes('string')) return `${opening} Text is never parsed: give its node a schema, or use parse_json.`
  return `${opening} Only a list or an object has members.`
}

/** Why a path leads to nothing in a value of this shape, if it does. */
function findDeadEnd(start: Shape, name: string, path: readonly Segment[]): string | undefined {
  let [shape, owner] = [start, name]
  for (const [index, step] of path.entries()) {
    const inner = stepInto(shape, step)
    // A constant that lacks a member is a setting of the document, not a mistake.
    if (inner.length === 0) return shape.some((option) => 'type' in option) ? explain(shape, owner, step) : undefined
    shape = inner
    owner = `${quote(
      path
        .slice(0, index + 1)
        .map(({ key }) => key)
        .join('.'),
    )} of ${name}`
  }
  return undefined
}

/** The references in a term, at any depth, that lead to nothing. */
export function findMissingPaths(term: Term, scope: TermScope, shapes: ShapeFinder): MissingPath[] {
  if (term.kind !== 'state' && term.kind !== 'local')
    return subterms(term).flatMap((inner) => findMissingPaths(inner, scope, shapes))
  const [root, ...steps] = term.path
  if (steps.length === 0 && term.filters.length === 0) return []
  const name = quote(root?.key ?? '')
  const messages = [findDeadEnd(shapes.ofRoot(term, scope), name, steps)]
  const inner: MissingPath[] = []
  let value = shapes.ofTerm({ ...term, filters: [] }, scope)
  for (const call of term.filters) {
    const [step, itemPath] = [findConstantStep(call), findItemPath(call)]
    if (step) messages.push(findDeadEnd(value, `this part of ${name}`, [step]))
    if (itemPath) messages.push(findDeadEnd(stepInto(value), `an item of ${name}`, itemPath))
    if (call.body) inner.push(...findMissingPaths(call.body, { ...scope, item: stepInto(value) }, shapes))
    else inner.push(...call.args.flatMap((argument) => findMissingPaths(argument, scope, shapes)))
    value = shapes.ofCall(call, value, scope)
  }
  const message = messages.find((one) => one !== undefined)
  return message === undefined ? inner : [{ lookup: term, message }, ...inner]
}
