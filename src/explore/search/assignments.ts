// Reads and changes the variables of a run's input and answers.
import * as E from 'fp-ts/lib/Either.js'
import type { Answer } from '../../machine/model/executor.js'
import type { Graph } from '../../machine/model/graph.js'
import { fieldOf, type State } from '../../state/field.js'
import { type MaybeJson, isObject, type Json, pickKeys } from '../../value/json.js'
import { follow, type Segment } from '../../value/path.js'
import { type Variable, INPUT, placed, type Source } from '../../symbolic/variable.js'
import { isFault, isLabelled } from '../trace/outcome-key.js'
import { listSamples } from '../../symbolic/samples.js'
import { isPlainAt, type Shape, shapeAt, shapeOfField } from '../../symbolic/shape.js'
import type { TracedRun } from '../trace/traced-run.js'

/** New values for the input and for whole answers. */
export type Changes = ReadonlyMap<Source, Json>

/** What is known of the input and of each answer of a run. */
export interface Assignment {
  readonly valueAt: (variable: Variable) => MaybeJson
  readonly shapeAt: (variable: Variable) => Shape
  /** Whether its schema asks for no more than a type, bounds or a list of values. */
  readonly isPlain: (variable: Variable) => boolean
  /** Whether it is the whole answer of a node that expects plain text. */
  readonly isText: (variable: Variable) => boolean
  readonly changed: (values: readonly (readonly [Variable, MaybeJson])[]) => Changes
  /** Whether the input would be let in, or the answer taken as it was. */
  readonly admits: (variable: Variable, value: MaybeJson) => boolean
}

export function readAssignment(graph: Graph, { input, replies, calls }: TracedRun): Assignment {
  const replyOf = new Map(replies.map((reply) => [reply.source, reply]))
  const first = E.getOrElse(() => input)(graph.prepare(input))
  /** A change inside a field's default keeps the rest of it. */
  const wholeOf = ({ source, path: [top] }: Variable, changed: Json = replyOf.get(source)?.answer ?? input): Json =>
    source === INPUT && isObject(changed) ? { ...pickKeys(first, (key) => key === top?.key), ...changed } : changed
  const valueAt = (variable: Variable): MaybeJson => follow(wholeOf(variable), variable.path)
  function topOf({ source, path: [first] }: Variable): Shape {
    const shape = first?.key === 'ok' ? replyOf.get(source)?.shape : undefined
    const field = source === INPUT ? fieldOf(graph.declared ?? graph.schema, first?.key ?? '') : undefined
    return shape ?? shapeOfField(field ?? { type: source === INPUT || first?.key === 'meta' ? 'any' : 'string' })
  }
  const shapeOfVariable = (variable: Variable): Shape => shapeAt(topOf(variable), variable.path.slice(1))
  function changed(values: readonly (readonly [Variable, MaybeJson])[]): Changes {
    const changes = new Map<Source, Json>()
    for (const [variable, value] of values) {
      const { source, path } = variable
      if (value === follow(wholeOf(variable, changes.get(source)), path)) continue
      const blankAt = (outer: readonly Segment[]): MaybeJson =>
        listSamples(shapeOfVariable({ source, path: outer }), 'item')[0]
      changes.set(source, placed(wholeOf(variable, changes.get(source)), path, value, blankAt) ?? null)
    }
    return changes
  }
  return {
    valueAt,
    shapeAt: shapeOfVariable,
    isPlain: (variable) => isPlainAt(topOf(variable).part, variable.path.slice(1)),
    isText({ source, path }) {
      const facts = calls.find(({ reply }) => reply?.source === source)?.node.facts
      const isText = facts?.answer?.kind === 'unknown' && facts.answer.type === 'string'
      return isText && path.length === 1 && path[0]?.key === 'ok'
    },
    changed,
    admits(variable, value) {
      const [whole, reply] = [changed([[variable, value]]).get(variable.source), replyOf.get(variable.source)]
      if (whole === undefined) return true
      if (!reply) return E.isRight(graph.prepare(whole as State))
      const key = variable.path[0]?.key
      if (
        key !== 'meta' &&
        variable.path.length === 1 &&
        (key === 'ok' ? value === undefined : typeof value !== 'string')
      )
        return false
      const [before, after] = [reply.judge(reply.answer), reply.judge(whole as Answer)]
      return before === after || (isFault(before) && isLabelled(after))
    },
  }
}
