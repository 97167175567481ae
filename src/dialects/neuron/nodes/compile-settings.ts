// Compiling the settings that read the state.
import * as E from 'fp-ts/lib/Either.js'
import type { Lookup, Term } from '../../../analysis/facts.js'
import { lookupsIn } from '../../../analysis/terms.js'
import type { Snapshot } from '../../../machine/model/executor.js'
import { type Budgets, shortenTo } from '../../../nodes/compile/budgets.js'
import { textTerm } from '../../../nodes/compile/terms.js'
import { always, andThen, type Evaluate } from '../../../nodes/define.js'
import { type CompileOptions, compileText } from '../../../template/compile.js'
import type { Part } from '../../../template/syntax.js'
import { fail } from '../../../value/fault.js'
import type { DocumentPath } from '../../../value/finding.js'
import { getOwn, type Json, type MaybeJson } from '../../../value/json.js'
import { segment } from '../../../value/path.js'
import { settingPath } from '../document.js'
import { anyText, castToText } from '../print.js'
import { warnOfInertPlaceholders, warnOfStrayBraces } from '../warnings/placeholders.js'
import type { Context } from './define.js'

/** A compiled setting, and how its value is made. */
export interface CompiledSetting<A> {
  readonly read: Evaluate<A>
  readonly term: Term
}

/** The keys that Studio fills in and that need no clock. They are not stored, but made when a template names one. */
const RUN_KEYS: Readonly<Record<string, (snapshot: Snapshot, node: string) => string>> = {
  __studio_run_id: ({ runId }) => runId,
  __studio_thread_id: ({ threadId }) => threadId,
  __current_node_id: (_, node) => node,
}

function rendering(parts: readonly Part[], style: CompileOptions, node: string): CompiledSetting<string>['read'] {
  const broken = parts.find((part) => part.kind === 'broken')
  if (broken) return () => fail('TEMPLATE_REF_INVALID', broken.problem.message)
  const fill = compileText(parts, style)
  if (!parts.some((part) => part.kind === 'reference' && getOwn(RUN_KEYS, part.path[0]?.key ?? '')))
    return ({ state }) => fill(state)
  return (snapshot) => {
    const made = Object.entries(RUN_KEYS).map(([key, make]) => [key, make(snapshot, node)] as const)
    return fill({ ...Object.fromEntries(made), ...snapshot.state })
  }
}

/** Notes a read of the state by one of the node's settings. */
export function noteRead(context: Context, path: readonly string[], setting: DocumentPath, optional = false): Lookup {
  const lookup: Lookup = {
    kind: 'state',
    path: path.map(segment),
    filters: [],
    at: settingPath(context.node, ...setting),
  }
  context.reads.push({ ...lookup, optional })
  return lookup
}

/** A top-level key by its literal name, dots and all. */
export function compileKey(
  context: Context,
  key: string,
  setting: DocumentPath,
  optional = false,
): CompiledSetting<Json> {
  return { read: ({ state }) => E.right(getOwn(state, key) ?? null), term: noteRead(context, [key], setting, optional) }
}

export function compileTemplate(
  context: Context,
  source: string,
  setting: DocumentPath,
  budgets?: Budgets,
): CompiledSetting<string> {
  const { language, node } = context
  const parts = language.parse(source)
  warnOfStrayBraces(context, parts, setting)
  const term = textTerm(parts, settingPath(node, ...setting), { language })
  for (const lookup of lookupsIn(term)) context.reads.push({ ...lookup, optional: false })
  const isPlain = parts.every(({ kind }) => kind === 'literal')
  return {
    read: rendering(parts, { language, shorten: shortenTo(budgets) }, node.id),
    term: isPlain ? { kind: 'constant', value: source } : term,
  }
}

/** Rendered if it is text, and otherwise as it is, with the texts inside it unrendered. */
export function compileValue(context: Context, value: Json, setting: DocumentPath): CompiledSetting<Json> {
  if (typeof value === 'string') return compileTemplate(context, value, setting)
  warnOfInertPlaceholders(context, value, setting, 'Only a value that is itself text is rendered.')
  return { read: always(value), term: { kind: 'constant', value } }
}

const readInput: Evaluate<string> = ({ state }) => castToText(getOwn(state, 'input'), 'The key "input"')

/** Without a template of its own a node takes the state's `input` as one, so placeholders in it are filled in. */
export function compileMessage(
  context: Context,
  source: MaybeJson,
  setting: string,
  budgets?: Budgets,
): CompiledSetting<string> {
  if (source !== undefined) return compileTemplate(context, anyText(source), [setting], budgets)
  const { language, node } = context
  return {
    read: andThen(readInput, (input, snapshot) =>
      rendering(language.parse(input), { language, shorten: shortenTo(budgets) }, node.id)(snapshot),
    ),
    term: { kind: 'text', parts: [noteRead(context, ['input'], [])] },
  }
}

/** For the settings in which "" counts as absent. */
export const unlessBlank = (setting: MaybeJson): string | undefined => anyText(setting) || undefined
