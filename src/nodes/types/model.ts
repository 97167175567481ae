// Nodes that ask a model.
import * as E from 'fp-ts/lib/Either.js'
import * as C from '../../value/codec.js'
import { fail, type Fault } from '../../value/fault.js'
import { describe, isList, isObject, type Json, type MaybeJson } from '../../value/json.js'
import { compileSchema, JsonSchema, type SchemaValidator } from '../compile/answer-schema.js'
import type { Budgets } from '../compile/budgets.js'
import { asking, type ParsedAnswer } from '../compile/request-node.js'
import { andThen, type Defined, defineNode, type Evaluate, type NodeContext, readAll } from '../define.js'
import { Choices, compileChoices, decisionKey } from './route.js'

const Prompt = C.shape(
  {},
  { prompt: C.text, system: C.text, messages: C.either(C.list(C.json), C.text), model: C.text },
)

const asMessages = (value: Json): E.Either<Fault, Json> =>
  value === null || isList(value)
    ? E.right(value ?? [])
    : fail('TYPE_MISMATCH', `"messages" must be a list; found ${describe(value)}.`)

function compilePrompt(
  { prompt = '', system, messages, model }: C.TypeOf<typeof Prompt>,
  context: NodeContext,
  budgets?: Budgets,
): Record<string, Evaluate<MaybeJson> | undefined> {
  return {
    prompt: context.text(prompt, ['prompt'], { budgets }),
    system: system === undefined ? undefined : context.text(system, ['system'], { budgets }),
    messages:
      messages === undefined ? undefined : andThen(context.value(messages, ['messages'], { budgets }), asMessages),
    model: model === undefined ? undefined : context.text(model, ['model']),
  }
}

function fitting(value: Json, validate: SchemaValidator, answer = value): E.Either<Fault, ParsedAnswer> {
  const why = validate(value)
  return why === undefined
    ? E.right({ answer })
    : fail('OUTPUT_INVALID', `The model's answer does not fit the schema: ${why}`)
}

/** A reply that may ask for tools always has both members. Its text must fit the schema once it asks for none. */
function withToolCalls(ok: Json, validate: SchemaValidator): E.Either<Fault, ParsedAnswer> {
  const reply = typeof ok === 'string' ? { text: ok } : ok
  const calls = isObject(reply) ? (reply['tool_calls'] ?? []) : undefined
  if (!isObject(reply) || !isList(calls))
    return fail('OUTPUT_INVALID', `A model with tools must answer {text, tool_calls}; found ${describe(ok)}.`)
  const answer = { text: '', ...reply, tool_calls: calls }
  return calls.length > 0 ? E.right({ answer }) : fitting(answer.text, validate, answer)
}

const Generation = C.shape(
  {},
  {
    ...Prompt.optional,
    tools: C.list(C.json),
    schema: JsonSchema,
    budget_state: C.integer(1),
    budget_rag: C.integer(1),
  },
)

const generating = (kind: 'llm' | 'agent'): Defined<C.TypeOf<typeof Generation>> =>
  defineNode({
    settings: Generation,
    effect: 'asks',
    output: () => `${kind}_response`,
    compile(settings, context) {
      const { tools, schema, budget_state: state, budget_rag: rag } = settings
      const validate = compileSchema(schema, context)
      const callsTools = kind === 'llm' && tools !== undefined && tools.length > 0
      if (callsTools)
        context.expects({
          schema: undefined,
          answer: {
            kind: 'object',
            members: [
              ['text', { kind: 'unknown', type: schema === undefined ? 'string' : 'any' }],
              ['tool_calls', { kind: 'unknown', type: 'list' }],
            ],
          },
        })
      else if (schema === undefined) context.expects({ answer: { kind: 'unknown', type: 'string' } })
      return asking({
        kind,
        payload: readAll(compilePrompt(settings, context, (state ?? rag) === undefined ? undefined : { state, rag })),
        accepts: { tools, schema },
        take: (ok) => (callsTools ? withToolCalls(ok, validate) : fitting(ok, validate)),
      })
    },
  })

export const llm = generating('llm')
export const agent = generating('agent')

export const decide = defineNode({
  settings: C.shape({ choices: Choices }, Prompt.optional),
  effect: 'asks',
  output: decisionKey,
  alwaysWrites: true,
  labels: ({ choices }) => choices,
  compile: (settings, context) =>
    asking({
      kind: 'decide',
      payload: readAll(compilePrompt(settings, context)),
      accepts: { choices: settings.choices },
      take: compileChoices(settings.choices, context),
    }),
})
