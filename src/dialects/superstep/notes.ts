// What a Superstep run keeps outside its state.
import { WriteCodec } from '../../machine/model/codecs.js'
import { defineNodeNote, defineNote, type NoteKind } from '../../machine/model/notes.js'
import * as C from '../../value/codec.js'
import type { JsonObject } from '../../value/json.js'
import { POSITION } from './fields.js'
import type { Layout } from './layout.js'
import { byCodePoints } from './values.js'

const Ids = C.list(C.text)

const SuperstepCodec = C.shape(
  {
    /** In the order in which their writes are committed. */
    nodes: Ids,
    /** Which one this is since the start or the last pause, from 1. */
    count: C.integer(0),
    /** How many have paused, this one included. Only a cache needs it; without one it stays 0, so that passes look alike. */
    pauses: C.integer(0),
    /** The sources that have arrived at each Join that still waits. */
    marks: C.list(C.shape({ join: C.text, arrived: Ids }, {})),
    /** The Joins that were in the last paused superstep, and so ignore arrivals. */
    deaf: Ids,
  },
  {},
)

export type Superstep = C.TypeOf<typeof SuperstepCodec>

/** The superstep under way. */
export const CurrentSuperstep = defineNote('superstep', SuperstepCodec, (superstep, { node }) => ({
  ...superstep,
  nodes: superstep.nodes.map(node).sort(byCodePoints),
  marks: superstep.marks.map(({ join, arrived }) => ({ join: node(join), arrived: arrived.map(node) })),
  deaf: superstep.deaf.map(node),
}))

export const BEFORE_START: Superstep = { nodes: [], count: 0, pauses: 0, marks: [], deaf: [] }

export const superstepIn = (notes: JsonObject): Superstep => CurrentSuperstep.read(notes) ?? BEFORE_START

/** The shadow nodes have had their step, and the superstep that pauses comes next. */
export const Tried = defineNote('tried', C.exactly(true))

/** How many items a For each has handed out. */
export const Position = defineNodeNote(POSITION, C.integer(0))

export const positionIn = (notes: JsonObject, id: string): number => Position.of(id).read(notes) ?? 0

/** The writes that a node's shadow has made for it. */
export const Kept = defineNodeNote('kept:', C.shape({ writes: C.list(WriteCodec) }, {}), ({ writes }, { field }) => ({
  writes: writes.flatMap(({ key, value }) => {
    const renamed = field(key)
    return renamed === null ? [] : [{ key: renamed, value }]
  }),
}))

/** A Join would wait for ever if a node that has arrived there were renamed unsaid, so all must be in the layout. */
export function noteKinds({ byId }: Layout): NoteKind[] {
  const fits: NoteKind['fits'] = (value) =>
    SuperstepCodec.is(value) &&
    [...value.nodes, ...value.marks.flatMap(({ join, arrived }) => [join, ...arrived])].every((id) => byId.has(id))
  return [{ ...CurrentSuperstep, fits }, Tried, Position, Kept]
}
