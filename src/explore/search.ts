// The search: run the workflow, turn one of the run's decisions, run it again, until nothing is left to reach.
import type { Graph, Program } from '../machine/model/graph.js'
import { ANY_FIELD, type Field, fieldOf, isReserved, type State } from '../state/field.js'
import type { Json } from '../value/json.js'
import { agendaOf } from './agenda.js'
import { type Coverage, coverageOf, leadsToAny } from './coverage.js'
import { decisionsOf } from './decision.js'
import { flipTogether } from './flip-together.js'
import { isInvariantName, showInvariantName } from './invariant-nodes.js'
import { lineageOf } from './lineage.js'
import { samplesOf, shapeOfField } from './sample.js'
import { situationsIn } from './situation.js'
import type { Survey } from './survey.js'
import { type Moment, type Setup, type Trial, trialsOf } from './trial.js'
import { type Bench, turn } from './turn.js'

/** Why the search may have missed a way. */
export interface Doubt {
  /**
   * `budget`: its steps were used up. `limit`: a run was ended by a limit, the search's or the workflow's. `values`: a
   * value that it did not try may lead another way at `node`. `invariant`: a run that it did not try may break the
   * invariant whose id is `node`.
   */
  readonly reason: 'budget' | 'limit' | 'values' | 'invariant'
  readonly node?: string
}

export interface Bounds {
  readonly budget: number
  readonly maxSteps: number
  /** Ends the search as the budget does, once it gives false. */
  readonly hasTime?: () => boolean
}

interface Searched {
  readonly coverage: Coverage
  /** Only those that bear on something that is missing. */
  readonly doubts: readonly Doubt[]
  readonly runs: number
}

/** So many steps go to decisions that lead to nothing open, for the faults that only some routes meet. */
const SPARE_STEPS = 3000
/** In a smaller workflow, flipping one decision at a time is quick enough, and gives routes that differ in one thing. */
const MANY_NODES = 40
/** What starting a run costs, in steps. */
const OVERHEAD = 5
/** How many characters of a situation cost as much as a step. */
const CHARACTERS_A_STEP = 200
/** The share of the budget for which the fields that the workflow writes stay out of the input. */
const FIRST_SHARE = 0.7

/** The moments past which a trial may have had other futures that none of its decisions shows. */
function blindSpotsOf({ moments, end, cut }: Trial): [Moment, Doubt['reason']][] {
  // How far a run gets within a limit depends on all of its way.
  const isLimited = cut || end.error === 'MAX_STEPS' || end.error === 'LIMIT_EXCEEDED'
  if (isLimited) return moments.slice(0, 1).map((moment) => [moment, 'limit'])
  const hidden = moments.filter(
    ({ node, request }) => request?.kind === 'cache' || (node.executor.children && node.onError.length > 0),
  )
  const isStuck = end.status === 'waiting' || ['MAX_DEPTH', 'TYPE_MISMATCH', 'INPUT_MISSING'].includes(end.error ?? '')
  return [...hidden, ...(isStuck ? moments.slice(-1) : [])].map((moment) => [moment, 'values'])
}

const isOpenField = (field: Field | undefined): boolean => field !== undefined && !field.private

function firstInput({ inputs, schema }: Graph, fixedInput: State): State {
  const sampleOf = (key: string): Json =>
    samplesOf(shapeOfField(fieldOf(schema, key) ?? ANY_FIELD), `some ${key}`)[0] ?? null
  return { ...Object.fromEntries(inputs.map((key) => [key, sampleOf(key)])), ...fixedInput }
}

export function search(program: Program, survey: Survey, fixedInput: State, bounds: Bounds): Searched {
  const { graph } = program
  const trialOf = trialsOf(program, bounds.maxSteps)
  const situationOf = situationsIn(graph, survey)
  const coverage = coverageOf(survey)
  let [spent, runs] = [0, 0]

  function run(setup: Setup): Trial {
    const trial = trialOf(setup)
    runs++
    spent += bounds.hasTime?.() === false ? Infinity : trial.moments.length + OVERHEAD
    return trial
  }
  const first = run({ input: firstInput(graph, fixedInput), answers: new Map() })

  /**
   * One search, in which the input may set the fields that are free. Gives the moments past which it may have missed
   * something, each with the reason.
   */
  function sweep(isFree: (key: string) => boolean, budget: number): [Moment, Doubt['reason']][] {
    const agenda = agendaOf(coverage)
    const situations = new Set<string>()
    const unsure: [Moment, Doubt['reason']][] = []
    const bench: Bench = {
      graph,
      unsolved: new Map(),
      attempt: (setup) => (spent < budget ? run(setup) : undefined),
      found(trial, from) {
        if (!coverage.add(trial) && from === undefined) return
        const lineage = lineageOf(graph, trial, isFree)
        agenda.add({ trial, lineage, decisions: decisionsOf(trial, lineage) }, from ?? 0)
        for (const spot of blindSpotsOf(trial)) unsure.push(spot)
      },
    }
    for (let trial = first, isNew = graph.nodes.size > MANY_NODES && coverage.add(first); isNew && spent < budget;) {
      const setup = flipTogether(graph, trial, decisionsOf(trial, lineageOf(graph, trial, isFree)), coverage)
      isNew = setup !== undefined && coverage.add((trial = run(setup)))
    }
    bench.found(first, 0)
    for (let spare = SPARE_STEPS, item; spent < budget && (item = agenda.take(spare > 0));) {
      const { study, decision } = item
      const [before, isSpare] = [spent, !coverage.leadsOn(decision.moment)]
      const situation = situationOf(study, decision)
      spent += 1 + situation.length / CHARACTERS_A_STEP
      if (situations.size < situations.add(situation).size) {
        agenda.turned(item)
        const isSettled = turn(bench, study, decision)
        if (spent >= budget) unsure.push([decision.moment, 'budget'])
        else if (!isSettled) unsure.push([decision.moment, 'values'])
      }
      if (isSpare) spare -= spent - before
    }
    for (const { decision } of agenda.left()) unsure.push([decision.moment, 'budget'])
    return unsure
  }

  const isSettable = (key: string): boolean =>
    !isReserved(key) && !Object.hasOwn(fixedInput, key) && isOpenField(fieldOf(graph.schema, key))
  const written = new Set([...graph.nodes.values()].flatMap(({ facts }) => facts.writes.map(({ key }) => key)))
  for (const key of graph.inputs) written.delete(key)

  // A caller may set any field, but seldom sets one that the workflow writes itself. So those are tried last.
  const share = written.size > 0 ? FIRST_SHARE : 1
  let unsure = sweep((key) => isSettable(key) && !written.has(key), bounds.budget * share)
  if (written.size > 0 && coverage.missing().length > 0) unsure = sweep(isSettable, bounds.budget)

  const bears = leadsToAny(survey, coverage.missing())
  const doubts = new Map<string, Doubt>(survey.partial ? [['budget', { reason: 'budget' }]] : [])
  for (const [moment, reason] of unsure.filter(([moment]) => bears(moment))) {
    const { name } = moment
    if (reason !== 'values') doubts.set(reason, { reason })
    else
      doubts.set(`at ${name}`, { reason: isInvariantName(name) ? 'invariant' : reason, node: showInvariantName(name) })
  }
  // Routes cover edges, not values, so only `verify` can say that an invariant holds.
  for (const { node } of coverage.missing().filter(({ kind }) => kind === 'breach'))
    doubts.set(`at ${node}`, { reason: 'invariant', node: showInvariantName(node) })
  return { coverage, doubts: [...doubts.values()], runs }
}
