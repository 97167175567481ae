// Nodes that ask a model.
import * as E from 'fp-ts/lib/Either.js'
import type { Term } from '../../../analysis/facts.js'
import { done, type Result } from '../../../machine/model/executor.js'
import type { Executor } from '../../../machine/model/graph.js'
import type { Budgets } from '../../../nodes/compile/budgets.js'
import { asking } from '../../../nodes/compile/request-node.js'
import { answerAt } from '../../../nodes/compile/terms.js'
import { andThen } from '../../../nodes/define.js'
import { fail } from '../../../value/fault.js'
import type { DocumentPath } from '../../../value/finding.js'
import { describe, type Json, type JsonObject, type MaybeJson, pickKeys } from '../../../value/json.js'
import { listTools } from '../bindings.js'
import { Scalar } from '../document.js'
import { anyText } from '../print.js'
import { isSaved } from '../validate.js'
import { asWhole, getMember, isContainer, isTruthy, trim } from '../values.js'
import { listChoices } from '../wiring.js'
import { type CompiledSetting, compileMessage, unlessBlank } from './compile-settings.js'
import {
  alwaysFails,
  type Context,
  defineKind,
  describeOutput,
  type Lowered,
  storing,
  TEXT,
  write,
  wrote,
} from './define.js'

/** The settings that mean something only to a handler. */
const OPTIONS = new Set(['provider', 'output_class', 'intents', 'agent_id', 'agent_ref', 'require_tool_approval'])

/** A request for a prompt. `saved` is the definition of a saved agent, which the node's own settings then yield to. */
function prompting(
  { node }: Context,
  kind: string,
  prompt: CompiledSetting<string>,
  more: JsonObject,
  saved?: MaybeJson,
): Executor {
  const [system, model] = ['instructions', 'model'].map((key) => anyText(getMember(saved, key) ?? node.settings[key]))
  const approval = isTruthy(getMember(saved, 'require_tool_approval')) && { require_tool_approval: true }
  const options = { ...pickKeys(node.settings, (key) => OPTIONS.has(key)), ...approval }
  const fixed = { ...(system && { system }), ...(model && { model }), ...more, options }
  return asking({ kind, payload: andThen(prompt.read, (text) => E.right({ prompt: text, ...fixed })) })
}

/** The real schema is a PHP class, which a handler finds by `options.output_class`. */
const STRUCTURED = { type: 'object' }

interface Generation {
  readonly prompt: CompiledSetting<string>
  readonly store: (key: string, answer: Json) => Result
  readonly tools?: readonly Json[]
  readonly saved?: MaybeJson
  /** Why the node must fail, and at which setting. */
  readonly failure?: readonly [string, DocumentPath]
}

function generating(context: Context, { prompt, store, tools = [], saved, failure }: Generation): Lowered {
  const { type, settings, at } = context.node
  const structured = isTruthy(settings['structured'])
  const output = describeOutput(context, `${type}_response`, answerAt(at))
  const answer: Term = structured ? { kind: 'unknown', type: 'object' } : TEXT
  const facts = { writes: [output], answer, ...(structured && { schema: STRUCTURED }) }
  if (failure) return alwaysFails(context, ...failure, facts)
  if (structured && trim(anyText(settings['output_class'])) === '')
    return alwaysFails(context, 'its output is structured, but it names no "output_class".', ['structured'], facts)
  const more = { ...(tools.length > 0 && { tools }), ...(structured && { schema: STRUCTURED }) }
  const executor = storing(prompting(context, type, prompt, more, saved), (ok) =>
    !structured || isContainer(ok)
      ? store(output.key, structured ? ok : anyText(ok))
      : fail('OUTPUT_INVALID', `A structured answer must be an object or a list; found ${describe(ok)}.`),
  )
  return { ...facts, executor }
}

export const llm = defineKind({ prompt: Scalar, output_key: Scalar }, ({ prompt }, context) =>
  generating(context, {
    prompt: compileMessage(context, prompt, 'prompt'),
    store: (key, answer) => wrote(key, answer === '' ? null : answer),
  }),
)

/** The node's budgets over those of its saved agent, or why they are wrong. */
function readBudgets(
  { node: { settings } }: Context,
  saved: MaybeJson,
): E.Either<readonly [string, DocumentPath], Budgets> {
  const nested = isContainer(settings['memory_config'])
  const budgets: { state?: number; rag?: number } = {}
  for (const source of [getMember(saved, 'memory_config'), nested ? settings['memory_config'] : settings])
    for (const name of ['state', 'rag'] as const) {
      const setting = `budget_${name}`
      const written = getMember(source, setting) ?? ''
      if (written === '') continue
      const why = `its ${setting} must be a whole number from 1; found ${describe(written)}.`
      if (!asWhole(written)) return E.left([why, nested ? ['memory_config', setting] : [setting]])
      budgets[name] = asWhole(written)
    }
  return E.right(budgets)
}

/** An agent sets this key of Studio's own after its output, which a fork then counts as a change. */
const TRUNCATIONS = write('__studio_context_truncations', null)

export const agent = defineKind({ message: Scalar, output_key: Scalar }, ({ message }, context) => {
  const { node, canvas, savedAgent } = context
  const link = isSaved(node) ? node.link : undefined
  const saved = link && savedAgent(anyText(link.id))
  const budgets = readBudgets(context, saved)
  const unresolved = link && !link.installed && asWhole(link.id) === undefined
  return generating(context, {
    prompt: compileMessage(context, unlessBlank(message), 'message', E.isRight(budgets) ? budgets.right : undefined),
    store: (key, answer) => done({ writes: [write(key, answer), TRUNCATIONS] }),
    tools: listTools(node, canvas),
    saved,
    failure: unresolved
      ? [`its agent_id is ${describe(link.id)}, which nothing resolves. Give a saved agent's number.`, [link.setting]]
      : E.isLeft(budgets)
        ? budgets.left
        : undefined,
  })
})

export const intentClassifier = defineKind({ message: Scalar, output_key: Scalar }, ({ message }, context) => {
  const names = new Map(
    listChoices(context.node).map(({ id, written }) => [id, trim(anyText(getMember(written, 'name'))) || id]),
  )
  const choices = [...names.keys()]
  const fallback = ['other', 'unknown'].find((id) => names.has(id)) ?? choices[0] ?? ''
  const output = describeOutput(context, 'intent', answerAt(context.node.at))
  const nameKey = `${output.key}_name`
  const prompt = compileMessage(context, unlessBlank(message), 'message')
  return {
    executor: storing(prompting(context, 'decide', prompt, { choices }), (ok) => {
      const chosen = trim(anyText(ok))
      const label = names.has(chosen) ? chosen : fallback
      return done({ label, writes: [write(output.key, label), write(nameKey, names.get(label) ?? label)] })
    }),
    answer: TEXT,
    schema: { enum: choices },
    writes: [output, { key: nameKey, term: TEXT, at: output.at }],
  }
})
