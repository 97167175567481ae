// What a JSON Schema tells the editor of a value.
import { type Outline, outlineSchema } from '../../json-schema/outline.js'
import { brief } from '../../source/brief.js'
import type { ValueType } from '../../template/filter.js'
import type { MaybeJson } from '../../value/json.js'
import { segment } from '../../value/path.js'
import { type InferredType, unite, UNKNOWN } from './inferred-type.js'

const VALUE_TYPES = new Map<string, ValueType>([
  ['string', 'string'],
  ['number', 'number'],
  ['integer number', 'number'],
  ['integer', 'integer'],
  ['boolean', 'boolean'],
  ['object', 'object'],
  ['array', 'list'],
])

function fromOutline({ types, values, keys, description, step }: Outline): InferredType {
  const named = types.filter((name) => name !== 'null')
  const type = VALUE_TYPES.get(named.toSorted().join(' ')) ?? 'any'
  const kind = values ? `one of ${brief(values, 48)}` : type === 'any' ? '' : type
  return {
    type,
    help: [kind, description].filter(Boolean).join(': '),
    members: () => new Map(keys.map((key) => [key, fromOutlines(step(segment(key)))])),
    item: () => fromOutlines(step()),
  }
}

const fromOutlines = (forms: readonly Outline[]): InferredType => unite(forms.map(fromOutline))

export const fromSchema = (schema: MaybeJson): InferredType =>
  schema === undefined ? UNKNOWN : fromOutlines(outlineSchema(schema))
