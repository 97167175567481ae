// A Superstep Decision, put to a model: several questions about one text, answered at once.
import type { AgentPayload, DecisionPayload } from '../../../nodes/payloads.js'
import type { JsonObject } from '../../../value/json.js'

type Question = DecisionPayload['questions'][number]

function describeRange({ type, options = [], levels = [] }: Question): {
  readonly schema: JsonObject
  readonly told: string
} {
  switch (type) {
    case 'choice':
      return {
        schema: { type: 'string', enum: options.map(({ label }) => label) },
        told: `Give the label of one of these: ${JSON.stringify(options)}`,
      }
    case 'score':
      return {
        schema: { type: 'number', minimum: 0, maximum: levels.length - 1 },
        told: `Give a number on this scale: ${JSON.stringify({ ...levels })}`,
      }
    case 'noul':
      return { schema: { type: 'number', minimum: 0, maximum: 1 }, told: 'Give the probability of yes, from 0 to 1.' }
  }
}

export function toPrompt({
  prompt,
  questions,
  ...shared
}: DecisionPayload): Omit<AgentPayload, 'schema'> & { readonly schema: JsonObject } {
  const asked = questions.map((question) => `${question.id}: ${question.instructions}\n${describeRange(question).told}`)
  return {
    ...shared,
    system: ["Answer these questions about the user's text, as a JSON object with a member for each.", ...asked].join(
      '\n\n',
    ),
    prompt: typeof prompt === 'string' ? prompt : JSON.stringify(prompt),
    schema: {
      type: 'object',
      properties: Object.fromEntries(questions.map((question) => [question.id, describeRange(question).schema])),
      required: questions.map(({ id }) => id),
      additionalProperties: false,
    },
  }
}
