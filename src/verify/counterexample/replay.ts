// Runs a counterexample on the real interpreter. Nothing is reported as broken until this has confirmed it.
import * as E from 'fp-ts/lib/Either.js'
import { decodeScript } from '../../explore/script.js'
import { createTracer, type TracedRun, type Witness } from '../../explore/trace/traced-run.js'
import { decodeAnswer } from '../../machine/answers.js'
import type { Answer, Request } from '../../machine/model/executor.js'
import type { Invariant, Program } from '../../machine/model/graph.js'
import type { JsonObject } from '../../value/json.js'
import { addTo } from '../../value/lists.js'
import type { Encoding, Question } from '../runs/context.js'
import type { Expr } from '../smt/expression.js'
import type { Decoder } from './decode.js'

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

export interface Replayer {
  /** The run that a model describes. A request that it has no answer for gets one as in `explore`. */
  readonly play: (encoding: Encoding, decoder: Decoder) => TracedRun
  /** Whether `simulate` ends by breaking the invariant. */
  readonly breaks: (witness: Witness, invariant: Invariant) => boolean
}

/** Once `hasTime` gives false, a run is cut short wherever it is, and breaks nothing. */
export function createReplayer(program: Program, hasTime: () => boolean): Replayer {
  const trace = createTracer(program, { maxSteps: MOST_STEPS, hasTime })
  return {
    play({ input, questions }, decoder) {
      const queues = new Map<string, (Answer | undefined)[]>()
      for (const question of questions.filter(({ asked }) => decoder.decode(asked) === true))
        addTo(
          queues,
          JSON.stringify([question.node, ...question.items.map(decoder.decode)]),
          readAnswer(question, decoder),
        )
      return trace({
        input: decodeMembers(input, decoder),
        answerFor: (request) => queues.get(frameOf(request))?.shift(),
      })
    },
    breaks({ input, answers }, invariant) {
      const script = decodeScript(answers)
      return E.isRight(script) && trace({ input, script: script.right }).broken.includes(invariant)
    },
  }
}
