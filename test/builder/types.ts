// Compiled by builder.test.ts and never run. Each expected error must occur, and no other.
import { expectTypeOf } from 'vitest'
import { listOf, load, objectOf, orThrow, simulate, start, workflow } from '../../src/api/index.js'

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
