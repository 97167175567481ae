// The settings that all effects share, each a wrapper around the node's own executor.
import * as E from 'fp-ts/lib/Either.js'
import { done } from '../../machine/model/executor.js'
import * as C from '../../value/codec.js'
import type { JsonObject } from '../../value/json.js'
import { compileAssignments, compileWrites } from '../compile/assignments.js'
import { orReference, readAmount, Seconds } from '../compile/numeric-setting.js'
import { answerAt } from '../compile/terms.js'
import { type NodeContext, type NodeDefinition, type NodeExecutor, readAll } from '../define.js'
import { caching } from './cache.js'
import { mapOutcomes } from './intercept.js'
import { retrying } from './retry.js'

/** A node's id, or a list of ids for parallel branches. */
export const Targets = C.either(C.leaf<string>('a node id', { type: 'string' }, C.text.is), C.list(C.text))

/** Attempts take no steps, so `max_steps` would not bound them. */
const MOST_ATTEMPTS = 1000

const ofEffects = {
  output_key: C.name,
  set: C.object,
  retry: C.either(
    C.flag,
    C.shape({}, { attempts: C.integer(1, MOST_ATTEMPTS), delay: orReference(Seconds), factor: C.number(0) }),
  ),
  cache_ttl: orReference(Seconds),
  on_error: Targets,
}
const ofAsking = { options: C.json, timeout: orReference(Seconds) }

export type EffectSettings = C.Fitting<Record<never, never>, typeof ofEffects & typeof ofAsking>

/** The settings that a node type has because it is an effect. */
export const sharedSettings = ({ effect }: NodeDefinition): C.Members =>
  effect === 'asks' ? { ...ofEffects, ...ofAsking } : effect ? ofEffects : {}

export const errorKey = (id: string): string => `error_${id}`

function withOptions(inner: NodeExecutor, { options, timeout }: EffectSettings, context: NodeContext): NodeExecutor {
  if (options === undefined && timeout === undefined) return inner
  const extras = readAll({
    options: options === undefined ? undefined : context.value(options, ['options']),
    timeout: timeout === undefined ? undefined : readAmount(context, Seconds, timeout, ['timeout']),
  })
  return mapOutcomes(inner, (outcome, snapshot) => {
    if (outcome.kind !== 'ask') return E.right(outcome)
    const { request } = outcome
    return E.map((more: JsonObject) => ({
      ...outcome,
      request: { ...request, payload: { ...request.payload, ...more } },
    }))(extras(snapshot))
  })
}

function withRetry(inner: NodeExecutor, { retry }: EffectSettings, context: NodeContext): NodeExecutor {
  if (!retry) return inner
  const { attempts = 3, delay = 0.5, factor = 2 } = retry === true ? {} : retry
  return retrying(inner, { attempts, delay: readAmount(context, Seconds, delay, ['retry', 'delay']), factor })
}

const withCache = (inner: NodeExecutor, { cache_ttl }: EffectSettings, context: NodeContext): NodeExecutor =>
  cache_ttl ? caching(inner, context.id, readAmount(context, Seconds, cache_ttl, ['cache_ttl'])) : inner

function storing(
  inner: NodeExecutor,
  { output_key, set }: EffectSettings,
  context: NodeContext,
  definition: NodeDefinition,
): NodeExecutor {
  const byDefault = definition.alwaysWrites || (!set && output_key === undefined)
  const keys = [...new Set([byDefault ? definition.output?.(context.id) : undefined, output_key])].flatMap(
    (key) => key ?? [],
  )
  for (const key of keys) {
    const at = [key === output_key ? 'output_key' : 'type']
    context.writes(key, at, answerAt(at))
  }
  const assigned = compileWrites(compileAssignments(set ?? {}, context, ['answer', 'meta']), context)
  return mapOutcomes(inner, (outcome, snapshot) => {
    if (outcome.kind !== 'done' || !outcome.result) return E.right(outcome)
    const more = assigned(snapshot, outcome.result)
    if (E.isLeft(more)) return more
    const { answer } = outcome.result
    const output = keys.map((key) => ({ key, value: answer }))
    return E.right({
      kind: 'done',
      writes: [...outcome.writes, ...output, ...more.right],
      label: outcome.label,
      notes: outcome.notes,
      result: outcome.result,
    })
  })
}

function catching(inner: NodeExecutor, { on_error }: EffectSettings, context: NodeContext): NodeExecutor {
  if (on_error === undefined) return inner
  const key = errorKey(context.id)
  const text = { kind: 'unknown', type: 'string' } as const
  context.writes(
    key,
    ['on_error'],
    {
      kind: 'object',
      members: [
        ['code', text],
        ['message', text],
      ],
    },
    { caught: true },
  )
  return {
    ...inner,
    recover(snapshot, failure, memory) {
      const mended = inner.recover?.(snapshot, failure, memory) ?? E.left(failure)
      if (E.isRight(mended)) return mended
      const { code, answerCode = code, message } = mended.left
      return done({ caught: true, writes: [{ key, value: { code: answerCode, message } }] })
    },
  }
}

/** From the inside out: a cached result spares all attempts, and is stored like a fresh one. */
const WRAPPERS = [withOptions, withRetry, withCache, storing, catching]

export const asEffect = (
  inner: NodeExecutor,
  settings: EffectSettings,
  context: NodeContext,
  definition: NodeDefinition,
): NodeExecutor => WRAPPERS.reduce((executor, wrap) => wrap(executor, settings, context, definition), inner)
