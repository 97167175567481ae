import { type MaybeJson, isObject } from '../../value/json.js'
import { type InferredType, UNKNOWN } from './inferred-type.js'
export const fromSchema = (s: MaybeJson): InferredType => (isObject(s) ? UNKNOWN : UNKNOWN)
