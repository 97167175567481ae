// Proposes changes to a run's input and answers that should flip one decision and leave those before it alone.
// The native rules rank the proposals; only a run of the real interpreter accepts one.
import { asInstant, asNumber } from '../../condition/order.js'
import type { Graph } from '../../machine/model/graph.js'
import { type MaybeJson, isList } from '../../value/json.js'
import { listCandidates, type WeightedConstraint } from '../../symbolic/candidates.js'
import { type Variable, toVariableId, overlap } from '../../symbolic/variable.js'
import { type Comparison, deriveConstraints, holdsNatively, MATTERS } from '../../symbolic/constraint.js'
import { type Decision, wasTrue } from './decision.js'
import { filtered, fixed, isFixed, type Provenance } from '../../symbolic/provenance.js'
import { type Changes, type Assignment, readAssignment } from './assignments.js'
import type { TracedRun } from '../trace/traced-run.js'

interface Guesses {
  /** The likeliest first. */
  readonly changes: Iterable<Changes>
  /** If none of them flips the decision, nothing does. */
  readonly exhaustive: boolean
}

/** A variable to fill, with its values in order of promise. */
interface Slot {
  readonly id: string
  readonly variable: Variable
  readonly constraints: readonly WeightedConstraint[]
  readonly values: readonly MaybeJson[]
  readonly exhaustive: boolean
}

type Choice = ReadonlyMap<string, MaybeJson>

const MOST_GUESSES = 400

const weighConstraints = (comparison: Comparison, wanted: boolean, weight: number): WeightedConstraint[] =>
  deriveConstraints(comparison).map((constraint) => ({ ...constraint, wanted, weight }))

const measured = (found: MaybeJson, sized: boolean | undefined): MaybeJson =>
  sized ? filtered(fixed(found), 'length').value : found

/** What a constraint compares its variable with, given the other variables. */
function aimOf({ value, other }: WeightedConstraint, choice: Choice): MaybeJson {
  if (!other) return value
  const aim = measured(choice.get(other.id), other.sized)
  return typeof aim === 'number' && Number.isFinite(aim + other.offset) ? aim + other.offset : aim
}

function missOf(constraint: WeightedConstraint, found: MaybeJson, choice: Choice): number {
  const { operator, strict, sized, other, wanted, weight } = constraint
  const subject = measured(found, sized)
  if (operator === MATTERS || holdsNatively(operator, subject, aimOf(constraint, choice), strict) === wanted) return 0
  // Of two variables in the wrong order, each that can be ordered at all is half the way.
  return other && (asNumber(subject) ?? asInstant(subject)) !== undefined ? weight / 2 : weight
}

const missesOf = ({ constraints }: Pick<Slot, 'constraints'>, found: MaybeJson, choice: Choice): number =>
  constraints.reduce((sum, constraint) => sum + missOf(constraint, found, choice), 0)

const rankedBy = <A>(items: readonly A[], cost: (item: A) => number): A[] =>
  items
    .map((item) => ({ item, cost: cost(item) }))
    .sort((a, b) => a.cost - b.cost)
    .map(({ item }) => item)

/** Each slot gets the `most` best values. */
function createSlots(constraints: readonly WeightedConstraint[], assignment: Assignment, most = Infinity): Slot[] {
  const byVariable = new Map<string, { variable: Variable; constraints: WeightedConstraint[] }>()
  for (const constraint of constraints) {
    const id = toVariableId(constraint.variable)
    if (!byVariable.get(id)?.constraints.push(constraint))
      byVariable.set(id, { variable: constraint.variable, constraints: [constraint] })
  }
  const present = new Map([...byVariable].map(([id, { variable }]) => [id, assignment.valueAt(variable)]))
  const ofLinked = [...byVariable.values()].flatMap((slot) =>
    slot.constraints.some(({ other }) => other) ? slot.constraints : [],
  )
  const slots = [...byVariable].map(([id, { variable, constraints }]): Slot => {
    const borrowed = constraints.some(({ other }) => other) ? ofLinked : []
    const { values, exhaustive } = listCandidates(constraints, borrowed, present.get(id), assignment.shapeAt(variable))
    // A list may hold "ab" without holding "a", which no model's text can.
    const isText = assignment.isText(variable)
    const spoken =
      isText && constraints.some(({ operator }) => operator === 'contains')
        ? values.filter((value) => !isList(value))
        : values
    const cost = (value: MaybeJson): number =>
      missesOf({ constraints }, value, present) + (isText && typeof value !== 'string' ? 0.01 : 0)
    const admitted: MaybeJson[] = []
    for (const value of rankedBy(spoken, cost))
      if (admitted.length < most && (value === spoken[0] || assignment.admits(variable, value))) admitted.push(value)
    return { id, variable, constraints, values: admitted, exhaustive: exhaustive && assignment.isPlain(variable) }
  })
  // What lies inside another variable is put in after it.
  return rankedBy(slots, ({ variable }) => variable.path.length)
}

/** Lets each variable that is compared with another, but for `kept`, take the value that suits the others best. */
function settled(slots: readonly Slot[], start: Choice, kept?: Slot): Choice {
  const choice = new Map(start)
  const linked = slots.filter((slot) => slot !== kept && slot.constraints.some(({ other }) => other))
  for (const slot of [...linked, ...linked.toReversed()]) {
    const aims = slot.constraints.flatMap((constraint) =>
      constraint.other && !constraint.sized ? [aimOf(constraint, choice)] : [],
    )
    const near = aims.flatMap((aim): MaybeJson[] => (typeof aim === 'number' ? [aim, aim + 1, aim - 1] : [aim]))
    const [value] = rankedBy([...slot.values, ...near], (one) => missesOf(slot, one, choice))
    choice.set(slot.id, value)
  }
  return choice
}

/** One value for each way that the constraints and the types can fall. */
function representatives(slot: Slot): MaybeJson[] {
  const kindOf = (value: MaybeJson): string =>
    `${isList(value) ? 'list' : typeof value} ${slot.constraints.map((constraint) => missOf(constraint, value, new Map())).join()}`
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
  // Where nothing says what would do, several variables may all need the same.
  const blind = slots.filter(({ constraints }) => constraints.some(({ operator }) => operator === MATTERS))
  const alike = (blind.length > 1 ? (blind[0]?.values ?? []) : []).map(
    (value) =>
      new Map([...best, ...blind.filter(({ values }) => values.includes(value)).map(({ id }) => [id, value] as const)]),
  )
  yield* rankedBy([...alike, ...nearby], cost)
}

const isDirect = (origin: Provenance): boolean =>
  isFixed(origin) ||
  origin.kind === 'given' ||
  (origin.kind === 'filtered' && origin.call.name === 'length' && origin.parts[0]?.kind === 'given')

/** The comparisons after the wished one seldom matter, since the first that holds wins. */
function listWishes({ comparisons }: Decision, wished: string | undefined): WeightedConstraint[] {
  const last = comparisons.findLastIndex(({ outcome }) => outcome === wished)
  return comparisons.flatMap((one, at) =>
    weighConstraints(one, one.outcome === wished, last >= 0 && at > last ? 0.1 : 1),
  )
}

/** The one best guess, with no regard for earlier decisions. */
export function guessAlone(
  assignment: Assignment,
  decision: Decision,
  wished: string | undefined,
): [Variable, MaybeJson][] {
  const slots = createSlots(listWishes(decision, wished), assignment, 1)
  const [best] = choicesOf(slots, undefined)
  return slots.map(({ id, variable }) => [variable, best?.get(id)])
}

/** Guesses for giving `decision` the outcome `wished`, or for failing all its comparisons. */
export function proposeChanges(
  graph: Graph,
  traced: TracedRun,
  decision: Decision,
  bound: readonly Decision[],
  wished: string | undefined,
): Guesses {
  // Earlier decisions should stay as they are.
  const constraints = [
    ...listWishes(decision, wished),
    ...bound.flatMap((earlier) => earlier.comparisons.flatMap((one) => weighConstraints(one, wasTrue(one), 0.9))),
  ]
  const assignment = readAssignment(graph, traced)
  const slots = createSlots(constraints, assignment)
  const few = slots.length > 1 ? slots.map((slot) => ({ ...slot, values: representatives(slot) })) : slots
  const isSmall = few.reduce((count, { values }) => count * values.length, 1) <= MOST_GUESSES
  const isClear = ({ kind, comparisons }: Decision): boolean =>
    kind === 'rules' && comparisons.every(({ subject, value }) => isDirect(subject) && isDirect(value))
  const exhaustive =
    isSmall &&
    [decision, ...bound].every(isClear) &&
    slots.every(
      (slot) => slot.exhaustive && slots.every((other) => other === slot || !overlap(slot.variable, other.variable)),
    )

  function* changes(): Iterable<Changes> {
    if (slots.length === 0) return
    for (const choice of choicesOf(slots, exhaustive ? few : undefined))
      yield assignment.changed(slots.map(({ id, variable }) => [variable, choice.get(id)]))
  }
  return { changes: changes(), exhaustive }
}
