// Lowers one node: compiles its settings, and gathers the facts that its definition declares on the way.
import * as E from 'fp-ts/lib/Either.js'
import type { Facts, ReadFact, TestFact, WriteFact } from '../../analysis/facts.js'
import type { Flow } from '../../graph/control-flow.js'
import type { Wiring } from '../../graph/wiring.js'
import type { CoreNode, Executor } from '../../machine/model/graph.js'
import { BUILT_IN_NODES } from '../../nodes/builtin.js'
import { createReaders, type Scope } from '../../nodes/compile/compile-settings.js'
import { UNKNOWN } from '../../nodes/compile/terms.js'
import type { ChildWorkflow, NodeContext, NodeExecutor, Readers } from '../../nodes/define.js'
import { asEffect } from '../../nodes/wrappers/effect.js'
import { guardUserNode } from '../../nodes/wrappers/user-node-guard.js'
import type { Schema } from '../../state/field.js'
import { whyUnwritable } from '../../state/input.js'
import type { Language } from '../../template/language.js'
import { callUserCode, fail } from '../../value/fault.js'
import type { DocumentPath } from '../../value/finding.js'
import { getOwn, type JsonObject, quote } from '../../value/json.js'
import { follow } from '../../value/path.js'
import { suggest } from '../../value/suggest.js'
import type { LoadEnvironment } from '../dialect.js'
import { providedTo } from './fields.js'
import type { ParsedNode } from './parse-nodes.js'
import type { Report } from './report.js'

/** What the nodes of one workflow are lowered in. */
export interface LoweringContext {
  readonly environment: LoadEnvironment
  readonly language: Language
  readonly schema: Schema
  readonly flow: Flow
  /** Gives readers that also warn of the settings that they are given. */
  readonly lint?: (readers: Readers, node: ParsedNode, schema: Schema, report: Report) => Readers
  readonly child: (
    child: string | JsonObject,
    at: DocumentPath,
    given: readonly string[],
    report: Report,
  ) => Omit<ChildWorkflow, 'readers'> | undefined
}

const UNUSABLE: Executor = { run: () => fail('WORKFLOW_INVALID', 'The node could not be loaded.') }

/** A finding about a setting that the node leaves out is about its default, which the reader cannot see. */
function aboutDefault(written: JsonObject, inNode: DocumentPath): string {
  const path = inNode.map((step) => ({ key: String(step), index: Number(step) }))
  return follow(written, path) === undefined ? ` It is the default ${inNode.at(-1)}: declare it, or name another.` : ''
}

function createContext(
  node: ParsedNode,
  wiring: Wiring,
  setting: LoweringContext,
  report: Report,
): { context: NodeContext; facts: () => Facts } {
  const { id, type, at, written } = node
  const { environment, language, schema, flow, lint = (readers) => readers } = setting
  const reads: ReadFact[] = []
  const writes: WriteFact[] = []
  const tests: TestFact[] = []
  let expected: Pick<Facts, 'answer' | 'schema' | 'child' | 'fails'> = {}
  const inDocument = (inNode: DocumentPath): DocumentPath => [...at, ...inNode]
  const scope: Scope = {
    language,
    schema,
    provided: providedTo(id),
    at,
    report: (code, message, path, span) =>
      report(code, message + aboutDefault(written, path.slice(at.length)), path, { span }),
  }
  const readersFor = (inner: Scope): Readers => lint(createReaders(inner), node, inner.schema, report)

  const context: NodeContext = {
    ...readersFor({ ...scope, onRead: (read) => reads.push(read) }),
    id,
    writes(key, inNode, term = UNKNOWN, how = {}) {
      const unwritable = whyUnwritable(schema, key)
      const advice =
        inNode[0] === 'type' ? ` It is the default output_key of ${quote(type)}: declare it, or name another.` : ''
      if (unwritable) report('FIELD_UNKNOWN', unwritable + advice, inDocument(inNode))
      else writes.push({ key, term, at: inDocument(inNode), ...how })
    },
    tests: (test) => void tests.push({ ...test, at: inDocument(test.at) }),
    expects: (more) => void (expected = { ...expected, ...more }),
    report: (code, message, inNode, severity) => report(code, message, inDocument(inNode), { severity }),
    isWired: (label) => wiring.labels.has(label),
    enclosedLoops: () => flow.enclosedBy(flow.numberOf(id)).flatMap((loop) => flow.ids[loop] ?? []),
    workflow(written, inNode, given = []) {
      const child = setting.child(written, inDocument(inNode), given, report)
      return child && { ...child, readers: readersFor({ ...scope, schema: child.schema }) }
    },
    predicate(name, inNode) {
      const { predicates = {} } = environment
      const predicate = getOwn(predicates, name)
      if (typeof predicate === 'function') return predicate
      const advice = suggest(name, Object.keys(predicates)) || ' Pass it in the `predicates` option.'
      return void report('NODE_INVALID', `There is no predicate ${quote(name)}.${advice}`, inDocument(inNode))
    },
    fingerprint: environment.fingerprint,
  }
  return { context, facts: () => ({ type, at, reads, writes, tests, ...expected }) }
}

export function lowerNode(node: ParsedNode, wiring: Wiring, setting: LoweringContext, report: Report): CoreNode {
  const { id, type, at, definition, settings } = node
  const { context, facts } = createContext(node, wiring, setting, report)
  // Spreading the wiring would give each node a shape of its own, and the engine would read them all slowly.
  const { next, labels, onError, repeats } = wiring
  const lowered = (executor: Executor, more?: Pick<Facts, 'settings'>): CoreNode => ({
    id,
    next,
    labels,
    onError,
    repeats,
    name: id,
    executor,
    facts: { ...facts(), ...more },
  })
  if (!definition || !settings) return lowered(UNUSABLE)
  const wrap = (own: NodeExecutor): Executor => (definition.effect ? asEffect(own, settings, context, definition) : own)
  if (definition === BUILT_IN_NODES.get(type)) return lowered(wrap(definition.compile(settings, context)), { settings })

  const compiled = callUserCode('NODE_INVALID', () => {
    const own = definition.compile(settings, context)
    if (typeof own.run !== 'function') throw new Error('`compile` must return an object with `run`.')
    return wrap(
      guardUserNode(
        own,
        facts().reads.flatMap(({ path }) => path[0]?.key ?? []),
      ),
    )
  })
  if (E.isRight(compiled)) return lowered(compiled.right)
  report('NODE_INVALID', `The type ${quote(type)} could not compile this node: ${compiled.left.message}`, at)
  return lowered(UNUSABLE)
}
