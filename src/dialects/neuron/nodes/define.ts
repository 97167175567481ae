// What a kind of Studio node is given, and what it gives back, when it is lowered.
import * as E from 'fp-ts/lib/Either.js'
import type { Facts, ReadFact, Term, WriteFact } from '../../../analysis/facts.js'
import { done, type Result, type Snapshot } from '../../../machine/model/executor.js'
import type { Executor, Graph } from '../../../machine/model/graph.js'
import { LOOP_COUNTS } from '../../../nodes/types/loop.js'
import { mapOutcomes } from '../../../nodes/wrappers/intercept.js'
import type { Write } from '../../../state/commit.js'
import type { Language } from '../../../template/language.js'
import * as C from '../../../value/codec.js'
import { fail } from '../../../value/fault.js'
import { type DocumentPath, showPath, type Span } from '../../../value/finding.js'
import { type Json, type MaybeJson, pickKeys, quote } from '../../../value/json.js'
import { type Canvas, settingPath, type StudioNode } from '../document.js'
import { anyText } from '../print.js'

/** A workflow that a node calls. Its graph is empty if it is invalid, which Studio finds only on calling it. */
export interface Callee {
  readonly graph: () => Graph
  readonly whyInvalid: () => string | undefined
}

/** What all the nodes of one canvas share. */
export interface LoweringContext {
  readonly canvas: Canvas
  readonly language: Language
  /** The canvas's own graph. Call it only while running. */
  readonly graph: () => Graph
  /** The core node at which a Studio node begins. */
  readonly entryOf: (id: string) => string
  readonly callee: (id: string) => Callee
  /** The `definition` of a saved agent, if the user has supplied its file. */
  readonly savedAgent: (id: string) => MaybeJson
}

export interface Context extends LoweringContext {
  readonly node: StudioNode
  /** Gains each read of the node, as its settings are compiled. */
  readonly reads: ReadFact[]
  /** `setting` is a place inside the node's settings. */
  readonly warn: (code: string, message: string, setting: DocumentPath, span?: Span) => void
}

export interface Lowered extends Partial<Omit<Facts, 'type' | 'at' | 'reads'>> {
  readonly executor: Executor
  /** A step before the node, for a write that stays even if the node then fails or waits. */
  readonly prelude?: Executor['run']
}

export type Kind = (context: Context) => Lowered

/** A node that Studio accepts, though it fails whenever it is run. Its writes still count, so that it is told once. */
export function alwaysFails(
  context: Context,
  why: string,
  setting: DocumentPath,
  meant?: Omit<Lowered, 'executor'>,
): Lowered {
  const name = quote(context.node.id)
  context.warn('NODE_INVALID', `${name} will fail when it is run: ${why}`, setting)
  return { ...meant, fails: true, executor: { run: () => fail('NODE_INVALID', `${name} cannot run: ${why}`) } }
}

/** A kind that reads these settings, each of which may be absent. */
export function defineKind<M extends C.Members>(
  members: M,
  lower: (settings: C.Fitting<Record<never, never>, M>, context: Context) => Lowered,
): Kind {
  const Settings = C.shape({}, members)
  return (context) => {
    const known = pickKeys(context.node.settings, (key) => Object.hasOwn(members, key))
    const decoded = C.decode(Settings, known)
    if (E.isRight(decoded)) return lower(decoded.right, context)
    const { path = [], message = '' } = decoded.left[0] ?? {}
    return alwaysFails(context, `its ${showPath(path)} is wrong. ${message}`, path)
  }
}

/** Every write replaces one top-level key. The loops' counts are the one field that would merge. */
export const write = (key: string, value: Json): Write =>
  key === LOOP_COUNTS ? { key, value, reset: true } : { key, value }

/** The write to the key that a setting names, or else to `fallback`. */
export function describeOutput({ node }: Context, fallback: string, term: Term, setting = 'output_key'): WriteFact {
  const written = node.settings[setting]
  // These two types alone take "" as no key.
  const unset = written === undefined || (written === '' && (node.type === 'invoke' || node.type === 'run_workflow'))
  return unset ? { key: fallback, term, at: node.at } : { key: anyText(written), term, at: settingPath(node, setting) }
}

/** The outcome of a node that writes one key. */
export const wrote = (key: string, value: Json): Result => done({ writes: [write(key, value)] })

/** An effect whose answer is turned into its outcome. */
export const storing = (effect: Executor, store: (answer: Json, snapshot: Snapshot) => Result): Executor =>
  mapOutcomes(effect, (outcome, snapshot) =>
    outcome.kind === 'done' && outcome.result ? store(outcome.result.answer, snapshot) : E.right(outcome),
  )

export const TEXT: Term = { kind: 'unknown', type: 'string' }
