// Compiled by builder.test.ts and never run. Each expected error must occur, and no other.
import { toStandardJsonSchema } from '@valibot/to-json-schema'
import { tool } from 'ai'
import { type } from 'arktype'
import * as v from 'valibot'
import { expectTypeOf } from 'vitest'
import { z } from 'zod'
import { listOf, load, objectOf, orThrow, simulate, start, workflow } from '../../src/api/index.js'
import { aiHandlers } from '../../src/host/handlers/ai.js'
import { toolHandler } from '../../src/host/handlers/tool.js'
import { startRun } from '../../src/host/index.js'

interface Message {
  role: string
  content: string
}

const flow = workflow({
  messages: listOf<Message>('append'),
  lead: objectOf<{ tier: string }>(),
  count: { type: 'integer', reducer: 'add', default: 0 },
  answer: { type: 'string' },
})
const choices = ['brief', 'detailed'] as const
const next = { brief: [], detailed: [] } as const

// Reducers and defaults fit their types.
workflow({ a: { type: 'any', reducer: 'append' }, o: { type: 'object', reducer: 'merge' } })
// @ts-expect-error text cannot be added
workflow({ a: { type: 'string', reducer: 'add' } })
// @ts-expect-error a list cannot be merged
workflow({ a: { type: 'list', reducer: 'merge' } })
// @ts-expect-error the default is no number
workflow({ a: { type: 'number', default: '1' } })
// @ts-expect-error an input must be a field
workflow({ a: { type: 'number' } }, { inputs: ['b'] })

// Writes name fields, and their values fit.
flow.set_state('s', { set: { count: 1, messages: { role: 'user', content: '{{answer}}' }, lead: '{{lead}}' } })
flow.set_state('s', { key: 'answer', from_key: 'messages.-1.content' })
// @ts-expect-error unknown field in `set`
flow.set_state('s', { set: { cuont: 1 } })
// @ts-expect-error unknown field beside a known one
flow.set_state('s', { set: { count: 1, cuont: 1 } })
// @ts-expect-error unknown field in `key`
flow.set_state('s', { key: 'cuont', value: 1 })
// @ts-expect-error text into a number
flow.set_state('s', { key: 'count', value: 'one' })
// @ts-expect-error unknown field in `output_key`
flow.llm('m', { prompt: 'p', output_key: 'anwser' })
// @ts-expect-error unknown field in an effect's `set`
flow.llm('m', { prompt: 'p', set: { anwser: '{{answer}}' } })
// @ts-expect-error the default output key is not declared
flow.llm('m', { prompt: 'p' })
// @ts-expect-error unknown setting
flow.llm('m', { promt: 'p', output_key: 'answer' })
workflow({ llm_response: { type: 'string' } }).llm('m', { prompt: 'p' })

// Predicates read fields and return choices.
flow.route('r', {
  choices,
  next,
  reads: ['count'],
  cache_ttl: 60,
  retry: true,
  predicate: ({ count }) => (count > 1 ? 'brief' : 'detailed'),
})
// @ts-expect-error unknown field in `reads`
flow.route('r', { choices, next, reads: ['mesages'], predicate: () => 'brief' })
// @ts-expect-error a field that is not in `reads`
flow.route('r', { choices, next, reads: ['count'], predicate: (state) => (state.answer ? 'brief' : 'detailed') })
// @ts-expect-error a label outside `choices`
flow.route('r', { choices, next, predicate: ({ count }) => (count > 1 ? 'brief' : 'long') })
// @ts-expect-error any text may be outside `choices`
flow.route('r', { choices, next, predicate: ({ count }) => String(count) })
// @ts-expect-error no choices
flow.route('r', { choices: [], next: {}, predicate: () => 'brief' })
// @ts-expect-error no predicate
flow.route('r', { choices, next })

// Every label is wired, and only labels are.
// @ts-expect-error a choice left unwired
flow.route('r', { choices, next: { brief: [] }, predicate: () => 'brief' })
// @ts-expect-error a misspelt choice
flow.route('r', { choices, next: { brief: [], detailed: [], detaled: [] }, predicate: () => 'brief' })
// @ts-expect-error a choice left unwired
flow.decide('d', { choices, next: { detailed: [] } })
// @ts-expect-error `false` left unwired
flow.condition('c', { state_key: 'count', next: { true: [] } })
// @ts-expect-error a case left unwired
flow.switch('w', { cases: [{ id: 'a' }, { id: 'b' }], next: { a: [], default: [] } })
flow.loop('l', { state_key: 'answer', next: { continue: 'l', exit: [], exhausted: [] } }).build()

// Edges name nodes.
// @ts-expect-error there is no node `ned`
flow.join('j', { next: 'ned' }).stop('end').build()
// @ts-expect-error there is no node `rescue`
flow.llm('m', { output_key: 'answer', on_error: 'rescue' }).build()

// The final state is typed.
const built = flow
  .route('size', { choices, next: { brief: 'm', detailed: ['m', 'end'] }, predicate: () => 'brief' })
  .llm('m', { output_key: 'answer', on_error: 'end' })
  .stop('end', { reply: '{{answer}}' })
  .build()
const program = orThrow(load(built.document, built))
const { state } = orThrow(start(program, { count: 2 }))
expectTypeOf(state.count).toEqualTypeOf<number>()
expectTypeOf(state.answer).toEqualTypeOf<string | null | undefined>()
expectTypeOf(state.messages[0].content).toEqualTypeOf<string>()
expectTypeOf(state.decision_size).toEqualTypeOf<'brief' | 'detailed' | undefined>()
expectTypeOf(state.error_m?.code).toEqualTypeOf<string | undefined>()
expectTypeOf(simulate(program).state?.lead?.tier).toEqualTypeOf<string | undefined>()
// @ts-expect-error the state has no such field
expectTypeOf(state.anwser)
// @ts-expect-error the input has the wrong type
start(program, { count: 'two' })

// A path in a template or a rule leads somewhere in the state.
const shop = workflow({
  o: objectOf<{ total: number; 'odd key': string; lines: { sku: string; qty: number }[]; by?: { name: string } }>(),
  prices: objectOf<Record<string, { net: number }>>(),
  loose: { type: 'object', schema: { required: ['a'] }, private: true },
  out: { type: 'any' },
})
const name: string = 'total'
shop.llm('m', {
  system:
    'As {"a": {{o.total}}}, {{ "b": 1 }}, {{{o.total}}} or \\{{nothing}}: {{#if x}} {{__steps}} {{error_later.code}}',
  prompt: `{{ state.o.by.name | default(o["odd key"]) | upper }} {{o.lines.-1.sku}} {{o.lines[0].qty}} {{loose.a.b}}
    {{prices[o.lines.0.sku].net | times(o.total | plus(1.5)) | round(2)}} {{state["o"].total | mine("}} \\" {{x}}")}}
    {{o.lines | where("qty", "gt", 1) | sort("sku") | each("{{index}} {{item.qty | times(prices[item.sku].net)}}")}}`,
  model: `{{o.${name}}}`,
  messages: [{ role: 'user', content: name }],
  set: { out: ['{{answer.any}}', '{{meta.usage}}'] },
})
shop.email('e', { to: '{{o.lines | pluck("sku")}}', output_key: 'out' })
shop.http('h', { url: 'https://a.test/{{o.total}}', schema: { type: 'object' }, output_key: 'out' })
shop.map('each', {
  workflow: built,
  over: 'o.lines',
  input: { answer: '{{item.sku}}' },
  result: '{{count}}',
  output_key: 'out',
})
// @ts-expect-error a misspelt member
shop.llm('m', { prompt: 'Refund {{o.totl}}?', output_key: 'out' })
// @ts-expect-error a misspelt field
shop.human('h', { prompt: '{{o.total}} {{prics}}', output_key: 'out' })
// @ts-expect-error in a rule
shop.condition('c', { state_key: 'o.totl', operator: 'gt', value: 100, next: { true: [], false: [] } })
// @ts-expect-error in one of several rules
shop.condition('c', {
  rules: [{ state_key: 'o.total' }, { state_key: 'out', value: '{{o.totl}}' }],
  next: { true: [], false: [] },
})
// @ts-expect-error in a case
shop.switch('s', { cases: [{ id: 'a', state_key: 'o.by.nam' }], next: { a: [] } })
// @ts-expect-error deep in a value
shop.tool('t', { name: 'f', arguments: { a: [{ b: '{{o.lines.0.skew}}' }] }, output_key: 'out' })
// @ts-expect-error a name on a list
shop.set_state('s', { key: 'out', from_key: 'o.lines.length' })
// @ts-expect-error in brackets
shop.stop('s', { reply: '{{o["odd  key"]}}' })
// @ts-expect-error in a computed step
shop.stop('s', { reply: '{{prices[o.sku].net}}' })
// @ts-expect-error after a computed step
shop.stop('s', { reply: '{{prices[out].gross}}' })
// @ts-expect-error in a filter's argument
shop.stop('s', { reply: '{{o.total | plus(1) | times(o.qty)}}' })
// @ts-expect-error in the template of `each`
shop.stop('s', { reply: '{{o.lines | reverse | each("{{item.price}}")}}' })
// @ts-expect-error in the path of `pluck`
shop.stop('s', { reply: '{{o.lines | pluck("price")}}' })
// @ts-expect-error `answer` is in scope only in `set`
shop.llm('m', { prompt: '{{answer}}', output_key: 'out' })
// @ts-expect-error in the child's state
shop.call('c', { workflow: built, result: '{{cuont}}', output_key: 'out' })

// Schemas of zod, Valibot and ArkType give their types.
const Triage = z.object({ tier: z.enum(['gold', 'basic']), note: z.string().optional() })
const typed = workflow(
  {
    topic: z.string(),
    tries: z.number().default(0),
    triage: Triage,
    tags: { schema: z.array(z.string()), reducer: 'append', default: [], private: true },
    ark: type({ size: 'number' }),
    vali: toStandardJsonSchema(v.object({ size: v.number() })),
  },
  { inputs: ['topic'] },
)
typed.llm('m', { prompt: '{{ark.size}} {{vali.size}}', schema: Triage, set: { topic: '{{answer.tier}}', tags: 'a' } })
typed.llm('m', {
  tools: [{ name: 'f', parameters: Triage }, 'g'],
  schema: Triage,
  set: { topic: '{{answer.text.tier}}' },
})
typed.human('h', { schema: type('boolean'), set: {} })
// @ts-expect-error zod
typed.llm('m', { prompt: '{{triage.teir}}', output_key: 'topic' })
// @ts-expect-error ArkType
typed.llm('m', { prompt: '{{ark.sise}}', output_key: 'topic' })
// @ts-expect-error Valibot
typed.llm('m', { prompt: '{{vali.sise}}', output_key: 'topic' })
// @ts-expect-error the answer has no such member
typed.tool('t', { name: 'f', schema: Triage, set: { topic: '{{answer.teir}}' } })
// @ts-expect-error a constant outside the schema
typed.set_state('s', { set: { triage: { tier: 'silver' } } })
// @ts-expect-error Valibot's schemas need toStandardJsonSchema
workflow({ a: v.string() })

// A function node gets the state, and gives what it says that it writes.
const computed = typed
  .function('f', {
    writes: ['triage', 'tags'],
    retry: true,
    timeout: 5,
    run: async ({ topic, tries, triage, tags }, { idempotencyKey }) => {
      expectTypeOf([topic, idempotencyKey]).toEqualTypeOf<string[]>()
      expectTypeOf(tries).toEqualTypeOf<number>()
      expectTypeOf(tags).toEqualTypeOf<string[]>()
      expectTypeOf(triage?.tier).toEqualTypeOf<'gold' | 'basic' | undefined>()
      return { triage: { tier: 'gold' } }
    },
    next: 'log',
  })
  .function('log', { reads: ['topic'], run: ({ topic }) => void topic.length, next: 'say' })
  .function('say', { writes: ['reply', 'tags'], run: () => ({ reply: { a: 1 }, tags: 'one' }) })
  .build()
expectTypeOf(orThrow(start(orThrow(load(computed.document, computed)))).state.tries).toEqualTypeOf<number>()
void startRun(computed, { topic: 'a' }, { handlers: { tool: toolHandler(computed.tools) } })
// @ts-expect-error an unknown field in `writes`
typed.function('f', { writes: ['tpoic'], run: () => ({ tpoic: 'a' }) })
// @ts-expect-error a value of the wrong type
typed.function('f', { writes: ['topic'], run: async () => ({ topic: 1 }) })
// @ts-expect-error a field without a reducer is left out
typed.function('f', { writes: ['topic', 'tries'], run: () => ({ topic: 'a' }) })
// @ts-expect-error a write that is not declared
typed.function('f', { run: () => ({ topic: 'a' }) })
// @ts-expect-error a field that is not in `reads`
typed.function('f', { reads: ['topic'], writes: ['tries'], run: (state) => ({ tries: state.tries }) })
// @ts-expect-error there is no node `ned`
typed.function('f', { run() {}, next: 'ned' }).build()

// Invariants name nodes and paths.
const fields = { triage: Triage }
workflow(fields, {
  invariants: [
    { id: 'i', before: 'end', state_key: 'triage.tier' },
    { id: 'j', before: 'end', max_visits: 1 },
  ],
})
  .stop('end')
  .build()
// @ts-expect-error a misspelt path
workflow(fields, { invariants: [{ id: 'i', logic: 'any', rules: [{ state_key: 'triage.teir' }] }] })
const misnamed = workflow(fields, { invariants: [{ id: 'i', before: 'ned', max_visits: 1 }] }).stop('end')
// @ts-expect-error there is no node `ned`
misnamed.build()

// The tools of the AI SDK fit as they are.
const tools = {
  weather: tool({
    inputSchema: z.object({ city: z.string() }),
    needsApproval: true,
    execute: async ({ city }) => city,
  }),
  own: { parameters: z.object({ n: z.number() }), run: ({ n }: { n: number }) => n },
  bare: ({ n }: { n: number }) => n,
}
toolHandler(tools)
aiHandlers({ tools, temperature: 0, experimental_telemetry: { isEnabled: true } })

// What the compiler cannot read, it lets pass.
type Tree = { label: string; kids: Tree[] }
declare const tree: Tree
declare const untyped: ReturnType<typeof JSON.parse>
declare const rule: { state_key?: string; operator?: 'gt' }
const forest = workflow({
  tree: objectOf<Tree>(),
  bare: objectOf(),
  list: listOf(),
  either: objectOf<{ a: 1 } | { b: 2 }>(),
})
forest.tool('t', { name: 'f', arguments: { tree, untyped }, set: { tree } })
forest.llm('m', untyped)
forest.condition('c', { ...rule, next: { true: [], false: [] } })
forest.condition('c', { state_key: untyped, next: { true: [], false: [] } })
forest.stop('s', {
  reply: '{{tree.kids.0.kids.1.label}} {{bare.a.b}} {{list.0.a}} {{either.a}} {{either.b}} {{reply.a}}',
})
export const askThen = <Next extends string>(prompt: string, next: Next) => forest.llm('m', { prompt, set: {}, next })
// @ts-expect-error but a tool's name is a template too
forest.tool('t', { name: '{{tree.lable}}', set: {} })
