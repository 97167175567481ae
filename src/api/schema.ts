import { nativeSchema } from '../dialects/native/schema.js'
import type { JsonObject } from '../value/json.js'
import type { LoadOptions } from './load.js'

/** The JSON Schema of the native format, with any node types of your own. */
export const workflowSchema = (options?: Pick<LoadOptions, 'nodes'>): JsonObject => nativeSchema(options?.nodes)
