// Mends what would be lost between the AI SDK and a provider.
import type { LanguageModelMiddleware } from 'ai'
import { quoteLargeIntegers } from '../parse-json.js'
import type { Model } from './settings.js'

type Params = Parameters<NonNullable<LanguageModelMiddleware['transformParams']>>[0]['params']
type Message = Params['prompt'][number]
type UserPart = Extract<Message, { role: 'user' }>['content'][number]
type ToolPart = Extract<Message, { role: 'tool' }>['content'][number]

/** Whether the model is from `@ai-sdk/openai-compatible`, whose `provider` is whatever name its user chose. */
export const isOpenAiCompatible = (model: Model): boolean => 'transformRequestBody' in model

/** The SDK reads Gemini's thought signature into the metadata of the provider's name, but sends back only that of `google`. */
function withThoughtSignatures(message: Message): Message {
  if (message.role !== 'assistant') return message
  const content = message.content.map((part) => {
    const signed = Object.values(part.providerOptions ?? {}).find((options) => options['thoughtSignature'])
    return signed ? { ...part, providerOptions: { google: signed, ...part.providerOptions } } : part
  })
  return { ...message, content }
}

function splitImages(part: ToolPart): { readonly part: ToolPart; readonly images: readonly UserPart[] } {
  if (part.type !== 'tool-result' || part.output.type !== 'content') return { part, images: [] }
  const images: UserPart[] = []
  const texts = part.output.value.map((item) => {
    if (item.type === 'text') return item.text
    if (item.type === 'image-url') images.push({ type: 'file', mediaType: 'image/*', data: new URL(item.url) })
    else if (!('data' in item)) return JSON.stringify(item)
    else if (item.mediaType.startsWith('image/'))
      images.push({ type: 'file', mediaType: item.mediaType, data: item.data })
    else return `[A file of type ${item.mediaType}, which cannot be shown.]`
    return '[An image, which follows.]'
  })
  return { part: { ...part, output: { type: 'text', value: texts.join('\n') } }, images }
}

/** In OpenAI's chat protocol a tool's result is only text, so its images follow in a user's message. */
function withImagesApart(message: Message): Message[] {
  if (message.role !== 'tool') return [message]
  const split = message.content.map(splitImages)
  const images = split.flatMap((one) => one.images)
  const results = { ...message, content: split.map(({ part }) => part) }
  return images.length === 0 ? [results] : [results, { role: 'user', content: images }]
}

const forChatProtocol: LanguageModelMiddleware = {
  specificationVersion: 'v3',
  transformParams: ({ params }) =>
    Promise.resolve({ ...params, prompt: params.prompt.map(withThoughtSignatures).flatMap(withImagesApart) }),
}

type ToolCall = Extract<Awaited<ReturnType<Generate>>['content'][number], { type: 'tool-call' }>
type Generate = Parameters<NonNullable<LanguageModelMiddleware['wrapGenerate']>>[0]['doGenerate']

const isToolCall = (part: { readonly type: string }): part is ToolCall => part.type === 'tool-call'

const listCallIds = (prompt: Params['prompt']): string[] =>
  prompt.flatMap(({ role, content }) =>
    role === 'assistant' ? content.flatMap((part) => (part.type === 'tool-call' ? part.toolCallId : [])) : [],
  )

/** Mends the tool calls of the reply to a prompt. */
function createCallMender(
  { prompt }: Params,
  isExact: boolean,
): <Part extends { readonly type: string }>(part: Part) => Part {
  const taken = new Set(['', ...listCallIds(prompt)])
  return (part) => {
    if (!isToolCall(part)) return part
    // Some servers give every call the same id, or none. The SDK and its client would take one call for another.
    let { toolCallId } = part
    for (let count = taken.size; taken.has(toolCallId) && !part.providerExecuted; count++)
      toolCallId = `${part.toolCallId || 'call'}_${count}`
    taken.add(toolCallId)
    // The SDK parses the arguments itself, and would round an integer beyond 2^53.
    return {
      ...part,
      toolCallId,
      input: isExact && typeof part.input === 'string' ? quoteLargeIntegers(part.input) : part.input,
    }
  }
}

const mendToolCalls = (isExact: boolean): LanguageModelMiddleware => ({
  specificationVersion: 'v3',
  async wrapGenerate({ doGenerate, params }) {
    const result = await doGenerate()
    return { ...result, content: result.content.map(createCallMender(params, isExact)) }
  },
  async wrapStream({ doStream, params }) {
    const { stream, ...rest } = await doStream()
    const mend = createCallMender(params, isExact)
    return {
      ...rest,
      stream: stream.pipeThrough(new TransformStream({ transform: (part, out) => out.enqueue(mend(part)) })),
    }
  },
})

export const chooseMiddleware = (model: Model, isExact: boolean): LanguageModelMiddleware[] => [
  ...(isOpenAiCompatible(model) || model.provider.endsWith('.chat') ? [forChatProtocol] : []),
  mendToolCalls(isExact),
]
