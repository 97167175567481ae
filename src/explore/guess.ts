// Proposes changes to a trial's input and answers that should turn one decision and leave those before it alone.
// The native rules rank the proposals; only a run of the real interpreter accepts one.
import { asInstant, asNumber } from '../condition/order.js'
import type { Graph } from '../machine/model/graph.js'
import { type MaybeJson, isList } from '../value/json.js'
import { candidatesFor, type Hope } from './candidates.js'
import { type Cell, idOfCell, overlap } from './cell.js'
import { cluesOf } from './clue.js'
import { type Comparison, type Decision, holdsNatively, MATTERS, wasTrue } from './decision.js'
import { filtered, fixed, isFixed, type Origin } from './origin.js'
import { type Changes, type Sources, sourcesOf } from './sources.js'
import type { Trial } from './trial.js'

interface Guesses {
  /** The likeliest first. */
  readonly changes: Iterable<Changes>
  /** If none of them turns the decision, nothing does. */
  readonly exhaustive: boolean
}

/** A cell to fill, with its values in order of promise. */
interface Slot {
  readonly id: string
  readonly cell: Cell
  readonly hopes: readonly Hope[]
  readonly values: readonly MaybeJson[]
  readonly exhaustive: boolean
}

type Choice = ReadonlyMap<string, MaybeJson>

const MOST_GUESSES = 400

const hopesOf = (comparison: Comparison, wanted: boolean, weight: number): Hope[] =>
  cluesOf(comparison).map((clue) => ({ ...clue, wanted, weight }))

const measured = (found: MaybeJson, sized: boolean | undefined): MaybeJson =>
  sized ? filtered(fixed(found), 'length').value : found

/** What a hope compares its cell with, given the other cells. */
function aimOf({ value, other }: Hope, choice: Choice): MaybeJson {
  if (!other) return value
  const aim = measured(choice.get(other.id), other.sized)
  return typeof aim === 'number' && Number.isFinite(aim + other.offset) ? aim + other.offset : aim
}

function missOf(hope: Hope, found: MaybeJson, choice: Choice): number {
  const { operator, strict, sized, other, wanted, weight } = hope
  const subject = measured(found, sized)
  if (operator === MATTERS || holdsNatively(operator, subject, aimOf(hope, choice), strict) === wanted) return 0
  // Of two cells in the wrong order, each that can be ordered at all is half the way.
  return other && (asNumber(subject) ?? asInstant(subject)) !== undefined ? weight / 2 : weight
}

const missesOf = ({ hopes }: Pick<Slot, 'hopes'>, found: MaybeJson, choice: Choice): number =>
  hopes.reduce((sum, hope) => sum + missOf(hope, found, choice), 0)

const rankedBy = <A>(items: readonly A[], cost: (item: A) => number): A[] =>
  items
    .map((item) => ({ item, cost: cost(item) }))
    .sort((a, b) => a.cost - b.cost)
    .map(({ item }) => item)

/** Each slot gets the `most` best values. */
function slotsOf(hopes: readonly Hope[], sources: Sources, most = Infinity): Slot[] {
  const byCell = new Map<string, { cell: Cell; hopes: Hope[] }>()
  for (const hope of hopes) {
    const id = idOfCell(hope.cell)
    if (!byCell.get(id)?.hopes.push(hope)) byCell.set(id, { cell: hope.cell, hopes: [hope] })
  }
  const present = new Map([...byCell].map(([id, { cell }]) => [id, sources.valueAt(cell)]))
  const ofLinked = [...byCell.values()].flatMap((slot) => (slot.hopes.some(({ other }) => other) ? slot.hopes : []))
  const slots = [...byCell].map(([id, { cell, hopes }]): Slot => {
    const borrowed = hopes.some(({ other }) => other) ? ofLinked : []
    const { values, exhaustive } = candidatesFor(hopes, borrowed, present.get(id), sources.shapeAt(cell))
    // A list may hold "ab" without holding "a", which no model's text can.
    const isText = sources.isText(cell)
    const spoken =
      isText && hopes.some(({ operator }) => operator === 'contains')
        ? values.filter((value) => !isList(value))
        : values
    const cost = (value: MaybeJson): number =>
      missesOf({ hopes }, value, present) + (isText && typeof value !== 'string' ? 0.01 : 0)
    const admitted: MaybeJson[] = []
    for (const value of rankedBy(spoken, cost))
      if (admitted.length < most && (value === spoken[0] || sources.admits(cell, value))) admitted.push(value)
    return { id, cell, hopes, values: admitted, exhaustive: exhaustive && sources.isPlain(cell) }
  })
  // What lies inside another cell is put in after it.
  return rankedBy(slots, ({ cell }) => cell.path.length)
}

/** Lets each cell that is compared with another, but for `kept`, take the value that suits the others best. */
function settled(slots: readonly Slot[], start: Choice, kept?: Slot): Choice {
  const choice = new Map(start)
  const linked = slots.filter((slot) => slot !== kept && slot.hopes.some(({ other }) => other))
  for (const slot of [...linked, ...linked.toReversed()]) {
    const aims = slot.hopes.flatMap((hope) => (hope.other && !hope.sized ? [aimOf(hope, choice)] : []))
    const near = aims.flatMap((aim): MaybeJson[] => (typeof aim === 'number' ? [aim, aim + 1, aim - 1] : [aim]))
    const [value] = rankedBy([...slot.values, ...near], (one) => missesOf(slot, one, choice))
    choice.set(slot.id, value)
  }
  return choice
}

/** One value for each way that the clues and the types can fall. */
function representatives(slot: Slot): MaybeJson[] {
  const kindOf = (value: MaybeJson): string =>
    `${isList(value) ? 'list' : typeof value} ${slot.hopes.map((hope) => missOf(hope, value, new Map())).join()}`
  return [...new Map(slot.values.toReversed().map((value) => [kindOf(value), value])).values()]
}

function* productOf([slot, ...rest]: readonly Slot[]): Iterable<Choice> {
  if (!slot) yield new Map()
  else for (const choice of productOf(rest)) for (const value of slot.values) yield new Map(choice).set(slot.id, value)
}

function* choicesOf(slots: readonly Slot[], all: readonly Slot[] | undefined): Generator<Choice, void> {
  const best = settled(slots, new Map(slots.map(({ id, values }) => [id, values[0]])))
  yield best
  const cost = (choice: Choice): number =>
    slots.reduce((sum, slot) => sum + missesOf(slot, choice.get(slot.id), choice), 0)
  if (all) return void (yield* rankedBy([...productOf(all)], cost))
  const share = Math.ceil(MOST_GUESSES / slots.length)
  const nearby = slots.flatMap((slot) =>
    slot.values.slice(0, share).map((value) => settled(slots, new Map(best).set(slot.id, value), slot)),
  )
  // Where nothing says what would do, several cells may all need the same.
  const blind = slots.filter(({ hopes }) => hopes.some(({ operator }) => operator === MATTERS))
  const alike = (blind.length > 1 ? (blind[0]?.values ?? []) : []).map(
    (value) =>
      new Map([...best, ...blind.filter(({ values }) => values.includes(value)).map(({ id }) => [id, value] as const)]),
  )
  yield* rankedBy([...alike, ...nearby], cost)
}

const isDirect = (origin: Origin): boolean =>
  isFixed(origin) ||
  origin.kind === 'given' ||
  (origin.kind === 'filtered' && origin.call.name === 'length' && origin.parts[0]?.kind === 'given')

/** The comparisons after the wished one seldom matter, since the first that holds wins. */
function listWishes({ comparisons }: Decision, wished: string | undefined): Hope[] {
  const last = comparisons.findLastIndex(({ outcome }) => outcome === wished)
  return comparisons.flatMap((one, at) => hopesOf(one, one.outcome === wished, last >= 0 && at > last ? 0.1 : 1))
}

/** The one best guess, with no regard for earlier decisions. */
export function guessAlone(sources: Sources, decision: Decision, wished: string | undefined): [Cell, MaybeJson][] {
  const slots = slotsOf(listWishes(decision, wished), sources, 1)
  const [best] = choicesOf(slots, undefined)
  return slots.map(({ id, cell }) => [cell, best?.get(id)])
}

/** Guesses for giving `decision` the outcome `wished`, or for failing all its comparisons. */
export function guessesFor(
  graph: Graph,
  trial: Trial,
  decision: Decision,
  bound: readonly Decision[],
  wished: string | undefined,
): Guesses {
  // Earlier decisions should stay as they are.
  const hopes = [
    ...listWishes(decision, wished),
    ...bound.flatMap((earlier) => earlier.comparisons.flatMap((one) => hopesOf(one, wasTrue(one), 0.9))),
  ]
  const sources = sourcesOf(graph, trial)
  const slots = slotsOf(hopes, sources)
  const few = slots.length > 1 ? slots.map((slot) => ({ ...slot, values: representatives(slot) })) : slots
  const isSmall = few.reduce((count, { values }) => count * values.length, 1) <= MOST_GUESSES
  const isClear = ({ kind, comparisons }: Decision): boolean =>
    kind === 'rules' && comparisons.every(({ subject, value }) => isDirect(subject) && isDirect(value))
  const exhaustive =
    isSmall &&
    [decision, ...bound].every(isClear) &&
    slots.every((slot) => slot.exhaustive && slots.every((other) => other === slot || !overlap(slot.cell, other.cell)))

  function* changes(): Iterable<Changes> {
    if (slots.length === 0) return
    for (const choice of choicesOf(slots, exhaustive ? few : undefined))
      yield sources.changed(slots.map(({ id, cell }) => [cell, choice.get(id)]))
  }
  return { changes: changes(), exhaustive }
}
