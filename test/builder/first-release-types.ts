// Compiled by builder.test.ts and never run: what compiled against the first release, beside what was added since.
import { expectTypeOf } from 'vitest'
import { type Built, listOf, objectOf, type Request, type State, workflow } from '../../src/api/index.js'
import { httpHandler } from '../../src/host/handlers/http.js'
import type { Tool, ToolContext, Tools } from '../../src/host/handlers/tool.js'
import type { CallContext, Handler, HandlerContext, Handlers } from '../../src/host/index.js'

// A caller gives a handler only `signal` and `setMeta`.
declare const request: Request<string, never>
const context: HandlerContext = { signal: AbortSignal.abort(), setMeta() {} }
const own: Handler = (_, { signal }) => signal.aborted
const handlers: Handlers = {
  llm: (_, given) => own(request, { ...given, signal: AbortSignal.abort() }),
  tool: (_, given: HandlerContext) => given.signal.aborted,
}
own(request, { signal: context.signal, setMeta() {} })
handlers.llm?.(request, context)
httpHandler({})(request, context)
export const plain: (request: Request, context: Pick<HandlerContext, 'signal' | 'setMeta'>) => unknown = own
const toolContext: ToolContext = { ...context, id: 'key' }
const tool: Tool = { run: ({ n }: { n: number }, { id }) => `${n} ${id}` }
tool.run({}, toolContext)
// @ts-expect-error but no less
own(request, { setMeta() {} })

// A handler is given all the rest.
export const keyed: Handlers = {
  llm: (_, { idempotencyKey, emit }) => emit(expectTypeOf(idempotencyKey).toEqualTypeOf<string>()),
  http: (_, given) => given.emit(given.idempotencyKey.length),
  tool: (_, given: CallContext) => given.idempotencyKey.length,
}
export const tools: Tools = { pay: (_, { idempotencyKey, emit }) => emit(idempotencyKey.length) }

// A template, a setting or a field may be known only by a type parameter.
const flow = workflow({ out: { type: 'string' }, other: { type: 'string' } })
export function addNodes<Text extends string, Key extends 'out' | 'other', More extends { prompt: string }>(
  text: Text,
  key: Key,
  more: More,
  any: string,
) {
  flow.llm('m', { prompt: text, system: any, output_key: 'out' }).build()
  flow.llm('m', { prompt: `Say ${text} of {{${key}}}`, output_key: key })
  flow.llm('m', { ...more, output_key: 'out' })
  flow.llm(text, { output_key: 'out', on_error: 'end' }).stop('end', { reply: '{{out}}' })
}
export const callChild = <S extends State>(child: Built<S>) =>
  flow.call('c', { workflow: child, result: '{{n}}', output_key: 'out' })
export const describeAll = <T extends object>() =>
  workflow({ one: objectOf<T>(), all: listOf<T>() }).stop('end', { reply: '{{one}} {{all.0}}' })
