// A function node is a `tool` node: its arguments are the fields that it reads, and its `set` stores what it writes.
import type { Json, JsonObject } from '../value/json.js'

/** Begins the tool's name, so that no tool of the host's is taken for a function that was lost. */
export const FUNCTION_PREFIX = 'function:'

export interface FunctionContext {
  /** Aborted when the node times out or the run is stopped. */
  readonly signal: AbortSignal
  /** The same for all attempts of one visit, also after a crash. */
  readonly idempotencyKey: string
  /** Passes a chunk to whoever streams the run. */
  readonly emit: (chunk: unknown) => void
}

export type NodeFunction = (state: Json, context: FunctionContext) => unknown

/** What a function node needs to know of a field. */
export interface FieldTraits {
  readonly isReduced: boolean
  readonly takesNull: boolean
}

export interface FunctionSettings {
  readonly reads?: readonly string[]
  readonly writes?: readonly string[]
  readonly run: NodeFunction
}

const pathTo = (root: string, key: string): string =>
  /^[a-z_]\w*$/i.test(key) ? `${root}.${key}` : `${root}[${JSON.stringify(key)}]`

const mapKeys = (keys: readonly string[], valueOf: (key: string) => Json): JsonObject =>
  Object.fromEntries(keys.map((key) => [key, valueOf(key)]))

export function toToolNode(
  id: string,
  { reads, writes = [], run }: FunctionSettings,
  fields: ReadonlyMap<string, FieldTraits>,
): { readonly settings: JsonObject & { readonly name: string }; readonly tool: NodeFunction } {
  // `default` tells `check` that the field may be unset, and with the field itself as its argument it changes no value.
  const readAny = (key: string): string => `{{${pathTo('state', key)} | default(${pathTo('state', key)})}}`
  // A reducer ignores null, so only its field may be left out.
  const required = writes.filter((key) => !fields.get(key)?.isReduced)
  const settings = {
    type: 'tool',
    name: FUNCTION_PREFIX + id,
    arguments: reads ? mapKeys(reads, (key) => `{{${pathTo('state', key)}}}`) : mapKeys([...fields.keys()], readAny),
    schema: {
      type: required.length > 0 ? 'object' : ['object', 'null'],
      properties: mapKeys(writes, () => ({})),
      required,
      additionalProperties: false,
    },
    set: mapKeys(writes, (key) => `{{${pathTo('answer', key)}}}`),
  }
  // An unset field arrives as null, which its type may not allow.
  const isSet = ([key, value]: [string, Json]): boolean => value !== null || fields.get(key)?.takesNull === true
  const tool: NodeFunction = (state, context) =>
    run(Object.fromEntries(Object.entries(state as JsonObject).filter(isSet)), context)
  return { settings, tool }
}
