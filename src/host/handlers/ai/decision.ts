// A Superstep Decision, put to a model: several questions about one text, answered at once.
import type { AgentPayload, SharedPayload } from '../../../nodes/payloads.js'
import type { Json, JsonObject } from '../../../value/json.js'

export type Question = { readonly id: string; readonly instructions: string } & (
  | { readonly type: 'choice'; readonly options: readonly { readonly label: string; readonly description?: Json }[] }
  | { readonly type: 'score'; readonly levels: readonly string[] }
  | { readonly type: 'noul' }
)

/** `ok` is an object from each question's id to its label or number. */
export type DecisionPayload = SharedPayload & {
  readonly prompt: Json
  readonly model?: string
  readonly questions: readonly Question[]
}

function rangeOf(question: Question): { readonly schema: JsonObject; readonly told: string } {
  switch (question.type) {
    case 'choice':
      return {
        schema: { type: 'string', enum: question.options.map(({ label }) => label) },
        told: `Give the label of one of these: ${JSON.stringify(question.options)}`,
      }
    case 'score':
      return {
        schema: { type: 'number', minimum: 0, maximum: question.levels.length - 1 },
        told: `Give a number on this scale: ${JSON.stringify({ ...question.levels })}`,
      }
    case 'noul':
      return { schema: { type: 'number', minimum: 0, maximum: 1 }, told: 'Give the probability of yes, from 0 to 1.' }
  }
}

export function asPrompt({
  prompt,
  questions,
  ...shared
}: DecisionPayload): Omit<AgentPayload, 'schema'> & { readonly schema: JsonObject } {
  const asked = questions.map((question) => `${question.id}: ${question.instructions}\n${rangeOf(question).told}`)
  return {
    ...shared,
    system: ["Answer these questions about the user's text, as a JSON object with a member for each.", ...asked].join(
      '\n\n',
    ),
    prompt: typeof prompt === 'string' ? prompt : JSON.stringify(prompt),
    schema: {
      type: 'object',
      properties: Object.fromEntries(questions.map((question) => [question.id, rangeOf(question).schema])),
      required: questions.map(({ id }) => id),
      additionalProperties: false,
    },
  }
}
