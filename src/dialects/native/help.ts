// The line of help that an editor shows for each node type and key. It stands apart from their definitions, so that a
// bundle which only runs workflows leaves it out.
import type { Rule } from '../../condition/rule.js'
import type { BuiltInType, SettingsOf } from '../../nodes/builtin.js'
import type { EffectSettings } from '../../nodes/wrappers/effect.js'

/** By key, at any depth. */
export type Help = Readonly<Partial<Record<string, string>>>

const RULE: Record<keyof Rule, string> = {
  state_key: 'The path that is tested, filters allowed. Default: input.',
  operator: 'The test. Default: not_empty.',
  value: 'What the path is compared with. It may hold references.',
  strict: 'Whether 7 differs from "7", and true from "true".',
}

const TEST = {
  ...RULE,
  rules: 'Several rules, instead of one.',
  logic: 'Whether all the rules must hold, or any. Default: all.',
}

export const DOCUMENT_HELP: Help = {
  stepfold: 'The version of the format.',
  $schema: 'Where an editor finds this schema. It has no effect on a run.',
  name: 'For people. It has no effect on a run.',
  description: 'For people. It has no effect on a run.',
  nodes: 'Writes of one step are committed in this order.',
  inputs: 'The fields that the caller must give.',
  start: 'The first node, or several. Default: the first listed.',
  invariants: 'Rules that every run must keep. One that would break any fails instead.',

  state: 'The fields. With it the state is closed and typed; without it, open.',
  type: 'Null fits every type. Default: any.',
  reducer: 'How a write is combined with the present value. Default: replace.',
  default: 'The value before any write.',
  schema: 'A JSON Schema (2020-12) that the value must fit, in the input and after each step.',
  private: 'The input may not hold this field.',

  limits: 'Bounds on a run. Only those of the main workflow apply.',
  max_steps: 'Steps of the whole run, children included. Setting it allows cycles without a loop.',
  max_items: 'Items of one map.',
  max_depth: 'Nested workflows.',
  max_value_size: 'Printed characters of one value.',
}

export const INVARIANT_HELP: Help = {
  ...TEST,
  id: 'The name by which faults and verdicts refer to it.',
  before: 'Test it before each step in which this node runs. Default: test every state.',
  at_end: 'Test it on the final state.',
  max_visits: 'In place of a test: in how many steps the node in `before` may run.',
}

export const EFFECT_HELP: Record<keyof EffectSettings, string> = {
  output_key: 'The field that the answer is written to.',
  set: 'Fields to write, with `answer` and `meta` in scope. With it, output_key has no default.',
  retry: 'Try again on failure. true is 3 attempts, waiting 0.5 s and then 1 s.',
  cache_ttl: 'Seconds for which the answer to the same question is reused.',
  on_error: 'Where to go if the node fails. The fault is written to error_<id>.',
  options: 'Passed on to the handler, resolved. Keep secrets out of it.',
  timeout: 'Seconds that the host may wait for the answer.',
}

const schema = 'A JSON Schema (2020-12) that the answer must fit.'
const choices = 'The labels to choose from.'

const PROMPT = {
  prompt: 'The message to the model.',
  system: 'The system message.',
  messages: 'Earlier messages: a list, or a reference to one.',
  model: "The model's name, for the handler.",
}

const GENERATION = {
  ...PROMPT,
  tools: 'The tools that the model may call, passed on as they are.',
  schema,
  budget_state: 'The most tokens that one reference may put in.',
  budget_rag: 'The same, for references to rag_context.',
}

const CHILD = {
  workflow: 'An id in the `workflows` option, or a document.',
  input: 'All the state that the child gets.',
  result: "Resolved on the child's final state. Default: all of it but the keys starting __.",
}

const TOOL = { name: "The tool's name.", arguments: 'Its arguments, resolved. Default: {}.', schema }

/** `type` says what the node does. */
export const NODE_HELP: {
  readonly [Type in BuiltInType]: { readonly type: string } & { readonly [Key in keyof SettingsOf<Type>]?: string }
} = {
  set_state: {
    type: 'Writes fields of the state.',
    key: 'The field to write.',
    value: 'What to write to `key`. It may hold references.',
    from_key: 'A path whose value is written to `key`.',
    set: 'Several fields, each with its value.',
    reset: 'Replace the fields, whatever their reducers.',
  },
  condition: { type: 'Takes `true` or `false`, by one rule or several.', ...TEST },
  switch: {
    type: 'Takes the label of the first case that holds, else `default`.',
    cases: 'Rules, each with an id that is its label.',
    ...RULE,
  },
  route: {
    type: 'Takes the label that a function of yours picks.',
    choices,
    predicate: 'A name in the `predicates` option.',
    reads: 'The fields that the predicate gets. Default: all.',
  },
  loop: {
    type: 'Takes `continue` until its rule holds, then `exit`.',
    max_steps: 'The most passes that the body may make. Default: 10.',
    ...RULE,
  },
  join: { type: 'A place for branches to meet.' },
  stop: {
    type: 'Ends its branch, with a reply or a failure.',
    reply: 'Written to `reply`.',
    fail: 'Fails with the code STOPPED and this message.',
  },
  delay: { type: 'Waits, by asking the host for a timer.' },
  call: { type: 'Runs another workflow.', ...CHILD },
  map: {
    type: 'Runs another workflow once for each item of a list.',
    over: 'The path of the list.',
    concurrency: 'How many items may be under way at once. Default: all.',
    ...CHILD,
  },
  human: {
    type: 'Asks a person. An answer that breaks the schema is refused, and the question stays open.',
    prompt: 'The question.',
    schema,
  },
  llm: { type: 'Asks a model once. With tools, it gives back the calls for the workflow to run.', ...GENERATION },
  agent: { type: 'Asks a model whose handler runs its tools.', ...GENERATION },
  decide: { type: 'Takes the label that a model picks.', choices, ...PROMPT },
  retrieve: {
    type: 'Looks passages up, and stores {query, results, context}.',
    query: 'What to look for.',
    source: "The index's name, for the handler.",
    top_k: 'The most hits. Default: 5.',
  },
  tool: { type: "Calls one of the host's functions.", ...TOOL },
  mcp: { type: 'Calls a tool of an MCP server.', server: "The server's name, for the handler.", ...TOOL },
  http: {
    type: 'Makes an HTTP request.',
    url: 'Each reference is percent-encoded, unless it opens the URL or ends in the filter raw.',
    method: 'Default: GET.',
    headers: 'Header names and their values.',
    body: 'The body, resolved.',
    schema,
  },
  email: {
    type: 'Sends an email.',
    to: 'The recipients, between commas. A reference gives one, or all of them as a list.',
  },
}
