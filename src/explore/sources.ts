// Reads and changes the cells of a trial's input and answers.
import * as E from 'fp-ts/lib/Either.js'
import type { Answer } from '../machine/model/executor.js'
import type { Graph } from '../machine/model/graph.js'
import { fieldOf, type State } from '../state/field.js'
import { type MaybeJson, isObject, type Json, pickKeys } from '../value/json.js'
import { follow, type Segment } from '../value/path.js'
import { type Cell, INPUT, placed, type Source } from './cell.js'
import { isFault, isLabelled } from './outcome.js'
import { isPlainAt, samplesOf, type Shape, shapeAt, shapeOfField } from './sample.js'
import type { Trial } from './trial.js'

/** New values for the input and for whole answers. */
export type Changes = ReadonlyMap<Source, Json>

/** What is known of the input and of each answer of a trial. */
export interface Sources {
  readonly valueAt: (cell: Cell) => MaybeJson
  readonly shapeAt: (cell: Cell) => Shape
  /** Whether its schema asks for no more than a type, bounds or a list of values. */
  readonly isPlain: (cell: Cell) => boolean
  /** Whether it is the whole answer of a node that expects plain text. */
  readonly isText: (cell: Cell) => boolean
  readonly changed: (values: readonly (readonly [Cell, MaybeJson])[]) => Changes
  /** Whether the input would be let in, or the answer taken as it was. */
  readonly admits: (cell: Cell, value: MaybeJson) => boolean
}

export function sourcesOf(graph: Graph, { input, replies, moments }: Trial): Sources {
  const replyOf = new Map(replies.map((reply) => [reply.source, reply]))
  const first = E.getOrElse(() => input)(graph.prepare(input))
  /** A change inside a field's default keeps the rest of it. */
  const wholeOf = ({ source, path: [top] }: Cell, changed: Json = replyOf.get(source)?.answer ?? input): Json =>
    source === INPUT && isObject(changed) ? { ...pickKeys(first, (key) => key === top?.key), ...changed } : changed
  const valueAt = (cell: Cell): MaybeJson => follow(wholeOf(cell), cell.path)
  function topOf({ source, path: [first] }: Cell): Shape {
    const shape = first?.key === 'ok' ? replyOf.get(source)?.shape : undefined
    const field = source === INPUT ? fieldOf(graph.declared ?? graph.schema, first?.key ?? '') : undefined
    return shape ?? shapeOfField(field ?? { type: source === INPUT || first?.key === 'meta' ? 'any' : 'string' })
  }
  const shapeOfCell = (cell: Cell): Shape => shapeAt(topOf(cell), cell.path.slice(1))
  function changed(values: readonly (readonly [Cell, MaybeJson])[]): Changes {
    const changes = new Map<Source, Json>()
    for (const [cell, value] of values) {
      const { source, path } = cell
      if (value === follow(wholeOf(cell, changes.get(source)), path)) continue
      const blankAt = (outer: readonly Segment[]): MaybeJson =>
        samplesOf(shapeOfCell({ source, path: outer }), 'item')[0]
      changes.set(source, placed(wholeOf(cell, changes.get(source)), path, value, blankAt) ?? null)
    }
    return changes
  }
  return {
    valueAt,
    shapeAt: shapeOfCell,
    isPlain: (cell) => isPlainAt(topOf(cell), cell.path.slice(1)),
    isText({ source, path }) {
      const facts = moments.find(({ reply }) => reply?.source === source)?.node.facts
      const isText = facts?.answer?.kind === 'unknown' && facts.answer.type === 'string'
      return isText && path.length === 1 && path[0]?.key === 'ok'
    },
    changed,
    admits(cell, value) {
      const [whole, reply] = [changed([[cell, value]]).get(cell.source), replyOf.get(cell.source)]
      if (whole === undefined) return true
      if (!reply) return E.isRight(graph.prepare(whole as State))
      const key = cell.path[0]?.key
      if (key !== 'meta' && cell.path.length === 1 && (key === 'ok' ? value === undefined : typeof value !== 'string'))
        return false
      const [before, after] = [reply.judge(reply.answer), reply.judge(whole as Answer)]
      return before === after || (isFault(before) && isLabelled(after))
    },
  }
}
