// Testing a frame against its invariants: spec/invariants.md.
import * as E from 'fp-ts/lib/Either.js'
import type { Fault } from '../../value/fault.js'
import { getOwn, quote } from '../../value/json.js'
import type { Graph, Invariant } from '../model/graph.js'
import { type Frame, makeFrame } from '../model/run.js'
import { type FrameContext, toSnapshot } from './context.js'

/** When invariants are tested: on each state, when a step has just begun, and at the frame's end. */
export type Moment = 'state' | 'step' | 'end'

const momentOf = ({ before, atEnd }: Invariant): Moment => (before !== undefined ? 'step' : atEnd ? 'end' : 'state')

export const isAlwaysDue = (invariant: Invariant): boolean => momentOf(invariant) === 'state'

const listDue = (invariants: readonly Invariant[], moment: Moment, { tasks }: Frame): Invariant[] =>
  invariants.filter(
    (one) => momentOf(one) === moment && (moment !== 'step' || tasks.some(({ node }) => node === one.before)),
  )

/** A frame whose step has just begun, with that step counted for each node that has a `max_visits`. */
export function countVisits({ invariants }: Graph, frame: Frame): Frame {
  if (invariants.length === 0) return frame
  let { visits } = frame
  for (const { before = '', maxVisits } of listDue(invariants, 'step', frame))
    if (maxVisits !== undefined) visits = { ...visits, [before]: visitsTo(before, frame) + 1 }
  return makeFrame(frame.state, { ...frame, visits })
}

const visitsTo = (node: string, { visits = {} }: Frame): number => getOwn(visits, node) ?? 0

function whyBroken(invariant: Invariant, frame: Frame, context: FrameContext): E.Either<Fault, string | undefined> {
  const { before = '', maxVisits, test } = invariant
  if (maxVisits === undefined) return test(toSnapshot(frame, context))
  const visits = visitsTo(before, frame)
  return E.right(visits > maxVisits ? `this would be visit ${visits}, and max_visits is ${maxVisits}` : undefined)
}

/** The fault of a frame that breaks invariants which are due. */
export function findBreach(
  { invariants }: Graph,
  moment: Moment,
  frame: Frame,
  context: FrameContext,
): Fault | undefined {
  if (invariants.length === 0) return undefined
  const broken: { readonly before?: string; readonly sentence: string }[] = []
  for (const invariant of listDue(invariants, moment, frame)) {
    const { id, before } = invariant
    const why = whyBroken(invariant, frame, context)
    if (E.isLeft(why)) return why.left
    const when = before === undefined ? (invariant.atEnd ? ' at the end' : '') : ` before ${quote(before)}`
    if (why.right !== undefined)
      broken.push({ before, sentence: `The invariant ${quote(id)} is broken${when}: ${why.right}.` })
  }
  const [first] = broken
  if (!first) return undefined
  const message = broken.map(({ sentence }) => sentence).join(' ')
  return {
    code: 'INVARIANT_BROKEN',
    message,
    ...(first.before !== undefined && { node: context.prefix + first.before }),
  }
}
