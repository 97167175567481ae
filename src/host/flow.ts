import { isObject } from '../value/json.js'
import { getLoadOptions, type HostCode, isProgram, pickHostCode } from './definition.js'
import type { DriveOptions } from './options.js'

type FlowCode = HostCode & Pick<DriveOptions, 'handlers' | 'tools'>

/** A document with the code that it needs, as the builder gives it. */
const isFlow = (workflow: unknown): workflow is FlowCode & { readonly document: unknown } =>
  isObject(workflow) && 'document' in workflow && 'predicates' in workflow

/** Lays options over others. Handlers, tools, predicates, filters and node types are merged by name. */
export function mergeOptions<A extends FlowCode, B extends FlowCode>(base: A, over: B): A & B {
  const given = Object.entries(over).filter(([, value]) => value !== undefined)
  const merged = (['handlers', 'tools', 'predicates', 'filters', 'nodes'] as const).flatMap((name) =>
    base[name] && isObject(over[name]) ? [[name, { ...base[name], ...(over[name] as object) }] as const] : [],
  )
  return { ...base, ...Object.fromEntries([...given, ...merged]) } as A & B
}

/** Adds to the options the code that comes with a flow or a loaded program. */
export function unpackFlow<A extends FlowCode>(workflow: unknown, options: A): { document: unknown; options: A } {
  if (isProgram(workflow))
    return { document: workflow, options: { ...options, ...pickHostCode(getLoadOptions(workflow)) } }
  if (!isFlow(workflow)) return { document: workflow, options }
  const { document, ...code } = workflow
  return { document, options: mergeOptions(code, options) }
}
