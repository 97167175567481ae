// The type of a reference in the editor's text.
import { findFilter } from '../../template/filter.js'
import { type Argument, isExpression, isSegment, type Reference, rootName } from '../../template/syntax.js'
import { segment } from '../../value/path.js'
import { applyFilter, fromSample, fromType, type InferredType, stepInto, UNKNOWN } from './inferred-type.js'
import { bindItem, type Scope } from './scope.js'

const inferArgument = (argument: Argument, scope: Scope): InferredType =>
  isExpression(argument) ? inferReference(argument, scope) : fromSample(argument)

export function inferReference(reference: Pick<Reference, 'path' | 'filters'>, scope: Scope): InferredType {
  const { language, fields } = scope
  let value = fields.get(rootName(reference))?.inferred() ?? UNKNOWN
  for (const step of reference.path.slice(1)) value = stepInto(value, isSegment(step) ? step : undefined)
  for (const { name, args, body } of reference.filters) {
    const [first] = args
    const sole = body && language.soleReference(body)
    value = applyFilter(value, {
      name,
      filter: findFilter(language.filters, name, args.length),
      args: args.map((argument) => inferArgument(argument, scope)),
      path: typeof first === 'string' ? first.split('.').map(segment) : [],
      body: (item) => (sole ? inferReference(sole, bindItem(scope, item)) : fromType('string')),
    })
  }
  return value
}
