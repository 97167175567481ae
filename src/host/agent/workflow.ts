// The agent's workflow. Each turn of the model and each tool call is a request of its own, and so is journalled.
import { type Built, type Invariant, workflow } from '../../builder/builder.js'
import type { Rule } from '../../condition/rule.js'
import type { Json, JsonObject } from '../../value/json.js'
import { CONFIGURATION_CODES } from '../handlers/failure.js'

export interface AgentShape {
  readonly system: string | undefined
  readonly tools: readonly string[]
  /** The tools whose every call needs approval. */
  readonly guarded: readonly string[]
  readonly maxRounds: number
}

/** Keeps a text from being read as a template. */
const escapeTemplate = (text: string): string => text.replaceAll('{{', '\\{{')

const APPROVAL: JsonObject = {
  type: 'object',
  properties: { approved: { type: 'boolean' }, reason: { type: 'string' } },
  required: ['approved'],
}

const IS_APPROVED = { state_key: 'approval.approved', operator: 'is_true' } as const

function buildInvariants(guarded: readonly string[]): Invariant<'call'>[] {
  const unless = (id: string, exempt: Rule): Invariant<'call'> => ({
    id,
    before: 'call',
    logic: 'any',
    rules: [exempt, IS_APPROVED],
  })
  return [
    ...guarded.map((name) =>
      unless(`${name}-is-approved`, { state_key: 'item.name', operator: 'not_equals', value: escapeTemplate(name) }),
    ),
    // The model's handler marks a call for which the tool's `needsApproval` function holds.
    unless('marked-calls-are-approved', { state_key: 'item.needs_approval', operator: 'empty' }),
  ]
}

/** The child for one tool call, which is its `item`. */
function buildCallWorkflow(guarded: readonly string[]): Built {
  const fields = {
    messages: { type: 'list' },
    approval: { type: 'object', default: { approved: false }, private: true },
    outcome: { type: 'any' },
    failed: { type: 'boolean', default: false },
  } as const
  const isGuarded = guarded.map((name): Rule => ({
    state_key: 'item.name',
    operator: 'equals',
    value: escapeTemplate(name),
  }))
  const isMisconfigured = CONFIGURATION_CODES.map((value): Rule => ({
    state_key: 'error_call.code',
    operator: 'equals',
    value,
  }))
  return workflow(fields, { inputs: ['messages'], invariants: buildInvariants(guarded) })
    .condition('invalid', { state_key: 'item.error', next: { true: 'reject', false: 'guarded' } })
    .set_state('reject', { set: { outcome: '{{item.error}}', failed: true } })
    .condition('guarded', {
      logic: 'any',
      rules: [{ state_key: 'item.needs_approval' }, ...isGuarded],
      next: { true: 'approve', false: 'call' },
    })
    .human('approve', {
      prompt: 'Call {{item.name}} with {{item.arguments | json}}?',
      schema: APPROVAL,
      options: { tool_call_id: '{{item.id}}', name: '{{item.name}}', arguments: '{{item.arguments}}' },
      output_key: 'approval',
      next: 'approved',
    })
    .condition('approved', { ...IS_APPROVED, next: { true: 'call', false: 'deny' } })
    .set_state('deny', {
      set: {
        outcome: 'The user denied this call. {{approval.reason | default("Do not try it again.")}}',
        failed: true,
      },
    })
    .tool('call', {
      name: '{{item.name}}',
      arguments: '{{item.arguments}}',
      options: { tool_call_id: '{{item.id}}', approved: '{{approval.approved}}', messages: '{{messages}}' },
      output_key: 'outcome',
      on_error: 'misconfigured',
    })
    .condition('misconfigured', { logic: 'any', rules: isMisconfigured, next: { true: 'give_up', false: 'report' } })
    .stop('give_up', { fail: '{{error_call.message}}' })
    .set_state('report', { set: { outcome: '{{error_call.message}}', failed: true } })
    .build()
}

export type AgentState = { readonly messages: readonly Json[]; readonly reply?: Json }

export function buildAgentWorkflow({ system, tools, guarded, maxRounds }: AgentShape): Built<AgentState> {
  const fields = {
    messages: { type: 'list', reducer: 'append', default: [] },
    turn: { type: 'object', private: true },
  } as const
  const agent = workflow(fields, { name: 'agent', inputs: ['messages'] })
  const asking = { ...(system && { system: escapeTemplate(system) }), messages: '{{messages}}', retry: true } as const
  if (tools.length === 0)
    return agent
      .llm('think', { ...asking, set: { reply: '{{answer}}', messages: { role: 'assistant', content: '{{answer}}' } } })
      .build()
  return agent
    .llm('think', {
      ...asking,
      tools,
      options: { invalid_calls: 'return' },
      set: { turn: '{{answer}}', messages: '{{answer}}' },
      next: 'finished',
    })
    .loop('finished', {
      state_key: 'turn.tool_calls',
      operator: 'empty',
      max_steps: maxRounds,
      next: { continue: 'act', exit: 'end', exhausted: 'too_many_rounds' },
    })
    .map('act', {
      over: 'turn.tool_calls',
      workflow: buildCallWorkflow(guarded),
      input: { messages: '{{messages | slice(0, -1)}}' },
      result: { role: 'tool', tool_call_id: '{{item.id}}', content: '{{outcome}}', is_error: '{{failed}}' },
      output_key: 'messages',
      next: 'think',
    })
    .stop('end', { reply: '{{turn.text}}' })
    .stop('too_many_rounds', {
      fail: `The agent still calls tools after ${maxRounds} rounds. Raise maxRounds, or narrow its task.`,
    })
    .build()
}
