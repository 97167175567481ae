// Every answer that a node can be given. Attempts and the cache add none: a retry ends as one attempt would, and a
// cache gives back only what once passed the same checks.
import type { CoreNode } from '../../machine/model/graph.js'
import { lookupsIn } from '../../analysis/terms.js'
import { FAILURE, TIMEOUT } from '../../explore/trace/candidate-answers.js'
import { shapeOf } from '../../symbolic/shape.js'
import { isList, type Json, quote } from '../../value/json.js'
import * as S from '../smt/expression.js'
import type { Expr } from '../smt/expression.js'
import { makeObject } from '../values/containers.js'
import { toTerm } from '../values/functions.js'
import { fitsSchema } from '../values/schema.js'
import { evaluate, type Scope } from '../values/terms.js'
import { createUnknown, type Unknown } from '../values/unknowns.js'
import * as V from '../values/value.js'
import type { Value } from '../values/value.js'
import type { FrameContext } from './context.js'
import { catchesFaults } from './control-graph.js'
import { allowFault, faultWhen, type SymbolicFault } from './faults.js'

/** How an effect ends. In a run that is left waiting, it neither succeeds nor fails. */
export interface Effect {
  readonly succeeds: Expr
  readonly answer: Value
  readonly meta?: Value
  readonly fault: SymbolicFault
}

const HITS: Json = {
  type: 'array',
  items: { type: 'object', required: ['text'], properties: { text: { type: 'string' } } },
}
const WITH_TOOL_CALLS: Json = {
  type: 'object',
  required: ['text', 'tool_calls'],
  properties: { tool_calls: { type: 'array' } },
}

/** An `ok` that the node takes, with the result that it makes of it as its `value`. */
function createOk({ facts }: CoreNode, scope: Scope, obstacle: string | undefined): Unknown {
  const { type, settings = {}, answer, schema } = facts
  const options = { unfoldedItems: scope.unfoldedItems, obstacle }
  if (type === 'retrieve' && answer?.kind === 'object') {
    const hits = createUnknown(shapeOf(HITS), options)
    const members = answer.members.map(
      ([key, term]) =>
        [
          key,
          key === 'results' ? hits.value : key === 'context' ? V.anyValue(['text']) : evaluate(term, scope),
        ] as const,
    )
    return { ...hits, value: makeObject(new Map(members)) }
  }
  if (type !== 'llm' || !isList(settings['tools']) || settings['tools'].length === 0)
    return createUnknown(shapeOf(schema), options)
  const reply = createUnknown(shapeOf(WITH_TOOL_CALLS), options)
  const hasCalls = S.lt(S.ZERO, V.sizeOf(V.getMember(reply.value, 'tool_calls')))
  const textFits = fitsSchema(V.getMember(reply.value, 'text'), settings['schema'], scope.unfoldedItems)
  return { ...reply, allowed: S.and(reply.allowed, S.or(hasCalls, textFits)) }
}

const preferText = (text: string): Value =>
  V.anyValue(['text'], { preferences: (self) => [{ holds: S.eq(self, toTerm(text)), rank: S.RANK.tidy }] })

/** What a predicate or a timer gives cannot be scripted, so a counterexample cannot count on it. */
function explainUnscripted({ facts: { type, settings = {} } }: CoreNode, name: string): string | undefined {
  const { predicate } = settings
  if (type === 'route' && typeof predicate === 'string')
    return `it depends on your predicate ${quote(predicate)} at ${quote(name)}, which may pick any label or throw. Put a condition after it that tests what the rule needs`
  return type === 'delay'
    ? `it depends on how the host answers the timer of ${quote(name)}, which may be with any value or a failure. Make the rule hold on that way too`
    : undefined
}

export function askOutside(frame: FrameContext, node: CoreNode, asked: Expr, scope: Scope): Effect {
  const name = frame.prefix + node.id
  const obstacle = explainUnscripted(node, name)
  const ok = createOk(node, scope, obstacle)
  const readsMeta = node.facts.writes.some(({ term }) => lookupsIn(term).some(({ path }) => path[0]?.key === 'meta'))
  const meta = readsMeta
    ? createUnknown(shapeOf(undefined), { mayBeMissing: true, unfoldedItems: 0, obstacle })
    : undefined

  let fault = faultWhen(S.FALSE)
  if (frame.isGuarded || catchesFaults(node)) {
    const hasDeadline = node.facts.settings?.['timeout'] !== undefined
    const when = S.variable('Bool', { preferences: (self) => [{ holds: S.not(self), rank: S.RANK.plain }] })
    const { code, fail } = hasDeadline ? TIMEOUT : { ...FAILURE, code: 'EFFECT_FAILED' }
    fault = obstacle ? allowFault(frame, obstacle) : { when, code: preferText(code), message: preferText(fail) }
  }
  if (!obstacle)
    frame.execution.encoding.questions.push({
      node: name,
      items: frame.items,
      asked,
      fails: fault.when,
      ok: { ok: ok.variable, ...(meta && { meta: meta.variable }) },
      failure: fault.when === S.FALSE ? {} : { fail: fault.message.term, code: fault.code.term },
    })
  return { succeeds: S.and(S.not(fault.when), ok.allowed), answer: ok.value, meta: meta?.value, fault }
}
