// Runs a counterexample on the real interpreter. Nothing is reported as broken until this has confirmed it.
import * as E from 'fp-ts/lib/Either.js'
import { decodeAnswer } from '../../machine/answers.js'
import { simulate } from '../../explore/simulate.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Graph, Invariant, Program } from '../../machine/model/graph.js'
import type { State } from '../../state/field.js'
import { equal } from '../../value/equality.js'
import type { JsonObject } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import type { Encoding, Question } from '../runs/context.js'
import type { Expr } from '../smt/expression.js'
import { memoise } from '../values/value.js'
import type { Decoder } from './decode.js'
import { toScript, createTracer } from '../../explore/search/traced-run.js'

export type Counterexample = {
  readonly input: State
  readonly answers: Readonly<Record<string, readonly Answer[]>>
}

/** A replay is cut short after so many steps, since a model of a summarised loop may go round without end. */
const MOST_STEPS = 50_000

/** The expressions whose values make up a counterexample. */
export const listObserved = ({ input, questions, approximations }: Encoding): Expr[] => [
  ...input.values(),
  ...questions.flatMap(({ items, asked, fails, ok, failure }) => [
    ...items,
    asked,
    fails,
    ...Object.values({ ...ok, ...failure }),
  ]),
  ...approximations.map(({ used }) => used),
]

const decodeMembers = (members: Iterable<readonly [string, Expr]>, { decode }: Decoder): JsonObject =>
  Object.fromEntries(
    [...members].flatMap(([key, expr]) => {
      const value = decode(expr)
      return value === undefined ? [] : [[key, value]]
    }),
  )

function readAnswer({ fails, ok, failure }: Question, decoder: Decoder): Answer | undefined {
  const hasFailed = decoder.decode(fails) === true
  const members = decodeMembers(Object.entries(hasFailed ? failure : ok), decoder)
  return E.getOrElseW(() => undefined)(decodeAnswer(hasFailed ? { ...members, retry: false } : members, ''))
}

/** The item's index at each level of children is in a request's id (RUN-5). */
const frameOf = ({ id, node }: Request): string =>
  JSON.stringify([
    node,
    ...id
      .split('/')
      .slice(1)
      .filter((part) => /^\d+$/.test(part))
      .map(Number),
  ])

/** The run that a model describes. A request that it has no answer for gets one as in `explore`. */
export function playModel(program: Program, encoding: Encoding, decoder: Decoder): Counterexample {
  const queues = new Map<string, (Answer | undefined)[]>()
  for (const question of encoding.questions.filter(({ asked }) => decoder.decode(asked) === true))
    addTo(queues, JSON.stringify([question.node, ...question.items.map(decoder.decode)]), readAnswer(question, decoder))
  const input = decodeMembers(encoding.input, decoder)
  const trial = createTracer(
    program,
    MOST_STEPS,
  )({ input, answers: new Map(), answerFor: (request) => queues.get(frameOf(request))?.shift() })
  return { input, answers: toScript(trial) }
}

function keepOnly(program: Program, kept: Invariant): Program {
  const strip: (graph: Graph) => Graph = memoise((graph) => ({
    ...graph,
    invariants: graph.invariants.filter((invariant) => invariant === kept),
    nodes: new Map(
      [...graph.nodes].map(([id, node]) => {
        const { children } = node.executor
        const stripped = children && { ...children, graph: () => strip(children.graph()) }
        return [id, stripped ? { ...node, executor: { ...node.executor, children: stripped } } : node]
      }),
    ),
  }))
  return { ...program, graph: strip(program.graph) }
}

/** Tells whether `simulate`, on some input and answers, ends by breaking this invariant. */
export function createBreachTest(program: Program, invariant: Invariant): (candidate: Counterexample) => boolean {
  const limits = { ...program.limits, max_steps: Math.min(program.limits.max_steps, MOST_STEPS) }
  const bounded = { ...program, limits }
  const alone = keepOnly(bounded, invariant)
  return ({ input, answers }) => {
    const run = simulate(bounded, input, answers)
    if (run.error !== 'INVARIANT_BROKEN') return false
    // It is this invariant that ends the run if the run ends at the same point without the others.
    const own = simulate(alone, input, answers)
    return own.error === run.error && own.run?.steps === run.run?.steps && equal(own.visits, run.visits)
  }
}
