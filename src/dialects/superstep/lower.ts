// Lowers one node: the table of types, and the settings that they all share.
import * as E from 'fp-ts/lib/Either.js'
import { done } from '../../machine/model/executor.js'
import type { CoreNode, Executor } from '../../machine/model/graph.js'
import { asking } from '../../nodes/compile/request-node.js'
import { always, andThen, type Evaluate } from '../../nodes/define.js'
import { caching } from '../../nodes/wrappers/cache.js'
import { mapOutcomes } from '../../nodes/wrappers/intercept.js'
import { retrying, type RetryPolicy } from '../../nodes/wrappers/retry.js'
import * as C from '../../value/codec.js'
import { type Json, pickKeys, quote } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import { EXIT } from './expand.js'
import { POSITION } from './fields.js'
import { buildWiring, type Vertex } from './layout.js'
import { type Context, createContext, type LoweringContext } from './nodes/context.js'
import { decision } from './nodes/decision.js'
import { type Effect, human, llm, mcp, retriever, tool } from './nodes/effects.js'
import { email } from './nodes/email.js'
import { condition, forEach } from './nodes/routers.js'
import { superstepIn } from './notes.js'

const pass = (): Executor => ({ run: () => done() })

function subgraph(context: Context): Executor {
  context.required('workflow_id', C.name)
  return pass()
}

const TYPES = new Map<string, (context: Context) => Executor | Effect>(
  Object.entries({
    start: pass,
    end: pass,
    join: pass,
    [EXIT]: pass,
    subgraph,
    condition,
    foreach: forEach,
    llm,
    human,
    tool,
    mcp,
    retriever,
    decision,
    email,
  }),
)

const seconds = (most: number): C.Codec<number> =>
  C.leaf(
    `seconds, over 0 and at most ${most}`,
    { type: 'number', exclusiveMinimum: 0, maximum: most },
    (value) => typeof value === 'number' && value > 0 && value <= most,
  )

const [Attempts, Wait, Timeout, Ttl] = [C.integer(1, 10), seconds(120), seconds(3600), C.integer(1, 86_400)]

interface Policy {
  readonly retry?: RetryPolicy
  readonly timeout?: number
  readonly ttl?: number
}

/** It is checked on every node, but matters only on one that asks. */
function readPolicy(context: Context): Policy {
  const written = context.optional('retry', C.object) ?? {}
  const { required, optional } = context.membersAt(written, ['retry'])
  const attempts = Object.keys(written).length > 0 ? required('max_attempts', Attempts) : undefined
  const delay = always(optional('initial_interval', Wait) ?? 0.5)
  return {
    retry: attempts === undefined ? undefined : { attempts, delay, factor: 1 },
    timeout: context.optional('timeout', Timeout),
    ttl: context.optional('cache_ttl', Ttl),
  }
}

/** Superstep's cache is keyed by all that the node sees, loop positions included, and lasts until the run pauses. */
const compileCacheKey = ({ seen, narrowed }: Context): Evaluate<Json> =>
  andThen(seen, (state, { runId, notes }) =>
    E.right([runId, superstepIn(notes).pauses, state, pickKeys(notes, (key) => !narrowed && key.startsWith(POSITION))]),
  )

function buildExecutor(effect: Effect, { retry, timeout, ttl }: Policy, context: Context): Executor {
  const { id, type, data } = context.vertex
  const { credential_id } = data
  const options = { ...effect.options, ...(credential_id ? { credential_id } : {}) }
  const shared = { ...(Object.keys(options).length > 0 && { options }), ...(timeout !== undefined && { timeout }) }
  const once = asking({ ...effect, payload: andThen(effect.payload, (own) => E.right({ ...own, ...shared })) })
  const tried = retry ? retrying(once, retry) : once
  const cached =
    ttl === undefined || type === 'human'
      ? tried
      : caching({ ...tried, question: compileCacheKey(context) }, id, always(ttl))
  return mapOutcomes(cached, (outcome) =>
    outcome.kind === 'done' && outcome.result
      ? done({ writes: effect.store(outcome.result.answer) })
      : E.right(outcome),
  )
}

function unsupported({ type, data }: Vertex): string | undefined {
  if (type === 'tool' && data['mode'] === 'code') return 'A Tool in Code mode'
  return type === 'agent' ? 'An Agent node' : type === 'dataset' ? 'A Dataset node' : undefined
}

function compile(context: Context, { report }: LoweringContext): Executor | Effect {
  const { vertex } = context
  const what = unsupported(vertex)
  const known = TYPES.get(vertex.type)
  if (known && !what) return known(context)
  const message = what
    ? `${what} is not supported by stepfold. To test the rest, put an "mcp" node with the same output_field in its place.`
    : `Unknown type ${quote(vertex.type)}.${suggest(
        vertex.type,
        [...TYPES.keys()].filter((type) => type !== EXIT),
      )}`
  // A type that is missing has been reported already.
  if (vertex.type !== '') report('NODE_INVALID', message, vertex, { key: known ? ['data', 'mode'] : ['type'] })
  return pass()
}

export function lowerNode(vertex: Vertex, setting: LoweringContext): CoreNode {
  const context = createContext(vertex, setting)
  const compiled = compile(context, setting)
  const policy = readPolicy(context)
  const node = { ...buildWiring(vertex), name: vertex.id, facts: context.facts() }
  if ('run' in compiled) return { ...node, executor: compiled }
  const { answer, schema } = compiled
  return { ...node, executor: buildExecutor(compiled, policy, context), facts: { ...node.facts, answer, schema } }
}
