// What each kind of request carries, and what its answer's `ok` holds. Dialects use the same forms.
import type { Request } from '../machine/model/executor.js'
import type { Json, JsonList, JsonObject } from '../value/json.js'

/** What any node that asks may pass on. */
export type SharedPayload = {
  /** The node's `options`, resolved. */
  readonly options?: Json
  /** Seconds, after which the host answers with a `fail` whose code is `TIMEOUT`. */
  readonly timeout?: number
}

export type HumanPayload = SharedPayload & { readonly prompt: string; readonly schema?: Json }

/** What every request to a model has. `prompt` is `""` where the node has none. */
export type PromptPayload = SharedPayload & {
  readonly prompt: string
  readonly system?: string
  readonly messages?: JsonList
  readonly model?: string
}

/** With `schema`, `ok` is the value that fits it. Otherwise it is the model's text. */
export type AgentPayload = PromptPayload & { readonly tools?: JsonList; readonly schema?: Json }

/** As for an agent, but with `tools` the handler does not run them: `ok` is a `ToolCallsAnswer`. */
export type LlmPayload = AgentPayload

export type ToolCall = { readonly id?: string; readonly name: string; readonly arguments: Json }
export type ToolCallsAnswer = { readonly text?: Json; readonly tool_calls?: readonly ToolCall[] }

export type DecidePayload = PromptPayload & { readonly choices: readonly string[] }

/** Several typed questions about one text, or about any JSON value. Only a dialect's node asks this. */
export type DecisionPayload = SharedPayload & {
  readonly prompt: Json
  readonly model?: string
  readonly questions: readonly {
    readonly id: string
    readonly type: 'choice' | 'score' | 'noul'
    readonly instructions: string
    readonly options?: readonly { readonly label: string; readonly description: Json }[]
    readonly levels?: readonly string[]
  }[]
}

/** The handler applies `top_k`. */
export type RetrievePayload = SharedPayload & {
  readonly source?: string
  readonly query: string
  readonly top_k: number
}
export type Hit = JsonObject & { readonly text: string; readonly score?: number }

export type ToolPayload = SharedPayload & { readonly name: string; readonly arguments: Json }
export type McpPayload = ToolPayload & { readonly server: string }

/** A header that is null is not sent. `body` is null where there is none. */
export type HttpPayload = SharedPayload & {
  readonly method: string
  readonly url: string
  readonly headers: JsonObject
  readonly body: Json
}

/** A native node gives `to` as one text. A dialect may give lists of addresses. */
export type EmailPayload = SharedPayload & {
  readonly to: string | readonly string[]
  readonly cc?: readonly string[]
  readonly bcc?: readonly string[]
  readonly reply_to?: readonly string[]
  readonly subject: string
  readonly body: string
}

/** Answer it once the time has passed. `attempt` is there when it is the wait before that attempt of a retry. */
export type TimerPayload = SharedPayload & { readonly seconds: number; readonly attempt?: number }

/** Answer a `get` with the value that was put under its key, or with null. Any answer settles a `put`. */
export type CachePayload =
  | { readonly op: 'get'; readonly key: string }
  | { readonly op: 'put'; readonly key: string; readonly value: Json; readonly ttl: number }

/** The payload of each built-in kind of request. */
export interface Payloads {
  readonly human: HumanPayload
  readonly llm: LlmPayload
  readonly agent: AgentPayload
  readonly decide: DecidePayload
  readonly decision: DecisionPayload
  readonly retrieve: RetrievePayload
  readonly tool: ToolPayload
  readonly mcp: McpPayload
  readonly http: HttpPayload
  readonly email: EmailPayload
  readonly timer: TimerPayload
  readonly cache: CachePayload
}

/** What `ok` holds in the answer to each built-in kind of request. */
export interface AnswerTypes {
  readonly human: Json
  readonly llm: string | ToolCallsAnswer | Json
  readonly agent: Json
  readonly decide: string
  readonly decision: Readonly<Record<string, string | number>>
  readonly retrieve: readonly Hit[]
  readonly tool: Json
  readonly mcp: Json
  readonly http: Json
  readonly email: Json
  readonly timer: null
  readonly cache: Json
}

/** @deprecated Use `AnswerTypes`. */
export type Oks = AnswerTypes

export type RequestOf<Kind extends keyof Payloads> = Request<Kind, Payloads[Kind]>

/** Tells a request's kind, and so the type of its payload. */
export const isKind = <Kind extends keyof Payloads>(
  request: Request<string, unknown>,
  kind: Kind,
): request is RequestOf<Kind> => request.kind === kind
