// From the `content` of a workflow's message to the AI SDK's parts.
import type { ToolResultPart } from 'ai'
import { isList, isObject, type Json, type JsonObject, type MaybeJson, quoteAll } from '../../../value/json.js'
import { finalError } from '../failure.js'

const PART_TYPES = ['text', 'image', 'image_url', 'file', 'reasoning', 'tool-call', 'tool-result']
/** These concern the SDK's own way of approving calls, and never go to a model. */
const APPROVAL_TYPES = ['tool-approval-request', 'tool-approval-response']
/** Parts of providers' own protocols, which would otherwise pass for data. */
const FOREIGN_TYPES = /^(?:(?:input|output)_(?:text|image|audio|file)|tool_use|tool_result|thinking)$/

export const hasType = (part: Json, ...types: readonly string[]): boolean =>
  isObject(part) && typeof part['type'] === 'string' && types.includes(part['type'])

export const printContent = (value: MaybeJson): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value)

function fromImageUrl(image: MaybeJson): JsonObject {
  if (!isObject(image)) return { type: 'image', image: image ?? null }
  const { url = null, detail } = image
  if (detail === undefined) return { type: 'image', image: url }
  return {
    type: 'image',
    image: url,
    providerOptions: { openai: { imageDetail: detail }, openaiCompatible: { image_url: image } },
  }
}

/** A list of parts is passed on for the SDK to check. Any other value is data, which the model gets as text. */
export function toParts(content: MaybeJson, place: string): string | JsonObject[] {
  const looksLikePart = (part: Json): boolean =>
    hasType(part, ...PART_TYPES, ...APPROVAL_TYPES) ||
    (isObject(part) && FOREIGN_TYPES.test(printContent(part['type'])))
  if (!isList(content) || !content.some(looksLikePart)) return printContent(content)
  return content.flatMap((part, index): JsonObject[] => {
    if (isObject(part) && hasType(part, 'image_url')) return [fromImageUrl(part['image_url'])]
    if (isObject(part) && hasType(part, ...PART_TYPES)) return [part]
    if (hasType(part, ...APPROVAL_TYPES)) return []
    const found = JSON.stringify((isObject(part) ? part['type'] : undefined) ?? null)
    throw finalError(
      'REQUEST_INVALID',
      `${place}.${index}: Unknown type of part ${found}. Use ${quoteAll(PART_TYPES)}.`,
    )
  })
}

type Output = ToolResultPart['output']
type OutputItem = Extract<Output, { type: 'content' }>['value'][number]

function fromMcpMedia(part: Json): OutputItem | undefined {
  if (!isObject(part)) return undefined
  const { data = part['blob'], mimeType: mediaType } = isObject(part['resource']) ? part['resource'] : part
  if (!hasType(part, 'image', 'audio', 'resource') || typeof data !== 'string' || typeof mediaType !== 'string')
    return undefined
  return { type: mediaType.startsWith('image/') ? 'image-data' : 'file-data', data, mediaType }
}

/** A tool's result as text; but the media of an MCP result as media, since their base64 means nothing to a model. */
export function toToolOutput(result: Json): Output {
  if (!isList(result) || !result.some(fromMcpMedia)) return { type: 'text', value: printContent(result ?? 'null') }
  const toText = (part: Json): string => printContent(isObject(part) && hasType(part, 'text') ? part['text'] : part)
  return { type: 'content', value: result.map((part) => fromMcpMedia(part) ?? { type: 'text', text: toText(part) }) }
}
