// The search: run the workflow, turn one of the run's decisions, run it again, until nothing is left to reach.
import type { Program } from '../machine/graph.js'
import { fieldOf, isReserved, type State } from '../state/field.js'
import type { Json } from '../value/json.js'
import { type Decision, decisionsOf } from './decision.js'
import { lineageOf } from './lineage.js'
import { samplesOf, shapeOfType } from './sample.js'
import { situationsIn, type Study } from './situation.js'
import { edgeMark, faultMark, type Goal, nodeMark, type Survey } from './survey.js'
import { type Moment, type Setup, type Trial, trialsOf } from './trial.js'
import { type Bench, turn } from './turn.js'

/** Why the search may have missed a way. */
export interface Doubt {
  /**
   * `bound`: its steps were used up. `long`: a run was cut short. `values`: no value that it tried took every way out
   * of the node, but another might.
   */
  readonly reason: 'bound' | 'long' | 'values'
  readonly node?: string
}

export interface Findings {
  /** Each reached something that none before it had. */
  readonly trials: readonly { readonly trial: Trial; readonly marks: ReadonlySet<string> }[]
  readonly open: readonly Goal[]
  /** Only those that bear on what is open. */
  readonly doubts: readonly Doubt[]
  readonly runs: number
}

export interface Bounds {
  readonly budget: number
  readonly maxSteps: number
}

/** Once nothing is left to reach, so many more decisions are turned for the faults that only some routes meet. */
const SPARE_TURNS = 100
/** What starting a run costs, in steps. */
const OVERHEAD = 5

function marksOf({ moments, visits, end, cut }: Trial): Set<string> {
  const marks = new Set(visits.map(edgeMark))
  for (const { name, outcome, reply } of moments) {
    marks.add(nodeMark(name))
    if (reply && !outcome.startsWith('=')) marks.add(faultMark(name, `answer ${outcome}`))
  }
  if (end.error !== undefined && !cut) marks.add(faultMark(end.error === 'MAX_STEPS' ? '' : end.fault?.node, end.error))
  if (end.status === 'done') marks.add('done')
  return marks
}

/** Where a trial may have had other futures that no decision shows. */
function blindSpotsOf({ moments, end, cut }: Trial): Moment[] {
  const hidden = moments.filter(
    ({ node, request }) => request?.kind === 'cache' || (node.executor.children && node.executor.recover),
  )
  const isStuck =
    end.status === 'waiting' ||
    /^(MAX_STEPS|MAX_DEPTH|LIMIT_EXCEEDED|TYPE_MISMATCH|INPUT_MISSING)$/.test(end.error ?? '')
  return [...hidden, ...(cut || isStuck ? moments.slice(-1) : [])]
}

/** The decisions of one node that wait their turn. */
interface Queue {
  readonly waiting: { readonly study: Study; readonly decision: Decision }[]
  turns: number
}

export function search(program: Program, survey: Survey, fixedInput: State, bounds: Bounds): Findings {
  const { graph } = program
  const run = trialsOf(program, bounds.maxSteps)
  const situationOf = situationsIn(graph, survey)
  const open = new Map(survey.goals)
  const covered = new Set<string>()
  const trials: Findings['trials'][number][] = []
  let [spent, runs] = [0, 0]
  let ahead: { nodes: Set<string>; leading: Set<string> } | undefined

  const leadingTo = (goals: Iterable<Goal>): Set<string> =>
    survey.leadingTo([...goals].flatMap(({ beneath }) => [...beneath]))
  const isAt = ({ stage }: Moment, nodes: ReadonlySet<string>): boolean =>
    stage.go.some((id) => nodes.has(id)) || stage.held.some((id) => nodes.has(id))

  function attempt(setup: Setup): Trial | undefined {
    if (runs > 0 && spent >= bounds.budget) return undefined
    const trial = run(setup)
    runs++
    spent += trial.moments.length + OVERHEAD
    return trial
  }

  function keepIfNew(trial: Trial): boolean {
    const marks = marksOf(trial)
    if ([...marks].every((mark) => covered.has(mark))) return false
    for (const mark of marks) {
      covered.add(mark)
      if (open.delete(mark)) ahead = undefined
    }
    trials.push({ trial, marks })
    return true
  }

  /** Gives the moments past which it may have missed something, each with the reason. */
  function sweep(input: State, isFree: (key: string) => boolean, budget: number): Map<Moment, Doubt['reason']> {
    const queues = new Map<string, Queue>()
    const situations = new Set<string>()
    const unsure = new Map<Moment, Doubt['reason']>()
    let spare = SPARE_TURNS

    function found(trial: Trial, from?: number): void {
      if (!keepIfNew(trial) && from === undefined) return
      const lineage = lineageOf(graph, trial, isFree)
      const study = { trial, lineage, decisions: decisionsOf(trial, lineage) }
      const first = trial.moments[0]
      // How far a run gets within a limit of steps depends on all of its way.
      if (first && (trial.cut || trial.end.error === 'MAX_STEPS')) unsure.set(first, 'long')
      else for (const moment of blindSpotsOf(trial)) unsure.set(moment, 'values')
      for (const decision of study.decisions.filter(({ index }) => index >= (from ?? 0)).reverse()) {
        const queue = queues.get(decision.moment.name) ?? { waiting: [], turns: 0 }
        queues.set(decision.moment.name, queue)
        queue.waiting.push({ study, decision })
      }
    }

    /** A node that was never turned comes first; then each has its share, a larger one if a way out of it is open. */
    function nextQueue(): Queue | undefined {
      ahead ??= { nodes: new Set([...open.values()].map(({ node }) => node)), leading: leadingTo(open.values()) }
      let best: { queue: Queue; rank: number } | undefined
      for (const [name, queue] of queues) {
        const moment = queue.waiting.at(-1)?.decision.moment
        if (!moment) continue
        const share = ahead.nodes.has(name) ? 1 : isAt(moment, ahead.leading) ? 2 : Infinity
        const rank = queue.turns === 0 ? moment.stage.step - Number.MAX_SAFE_INTEGER : queue.turns * share
        if (!best || rank < best.rank || (rank === Infinity && best.rank === rank && queue.turns < best.queue.turns))
          best = { queue, rank }
      }
      return best?.rank === Infinity && spare-- <= 0 ? undefined : best?.queue
    }

    const bench: Bench = { graph, attempt, found, unsolved: new Map() }
    const first = run({ input, answers: new Map() })
    runs++
    found(first, 0)
    for (let queue; spent < budget && (queue = nextQueue());) {
      // The newest goes deep, and the oldest keeps the search broad.
      const next = queue.turns % 4 === 3 ? queue.waiting.shift() : queue.waiting.pop()
      if (!next) continue
      const { study, decision } = next
      const situation = situationOf(study, decision)
      spent += 1 + situation.length / 200
      if (situations.has(situation)) continue
      situations.add(situation)
      queue.turns++
      if (!turn(bench, study, decision) || spent >= bounds.budget)
        unsure.set(decision.moment, spent < bounds.budget ? 'values' : 'bound')
    }
    for (const { waiting } of queues.values()) for (const { decision } of waiting) unsure.set(decision.moment, 'bound')
    return unsure
  }

  const required = graph.inputs.map((key): [string, Json] => [
    key,
    samplesOf(shapeOfType(fieldOf(graph.schema, key)?.type ?? 'any'), `some ${key}`)[0] ?? null,
  ])
  const input = { ...Object.fromEntries(required), ...fixedInput }
  const isSettable = (key: string): boolean =>
    !isReserved(key) && !Object.hasOwn(fixedInput, key) && fieldOf(graph.schema, key) !== undefined
  const working = new Set([...graph.nodes.values()].flatMap(({ facts }) => facts.writes.map(({ key }) => key)))
  for (const key of graph.inputs) working.delete(key)

  // A caller may set any field, but seldom sets one that the workflow writes itself. So those are tried last.
  let unsure = sweep(
    input,
    (key) => isSettable(key) && !working.has(key),
    working.size > 0 ? bounds.budget * 0.7 : bounds.budget,
  )
  const missing = (): Goal[] => [...open.values()].filter(({ kind }) => kind !== 'overflow')
  if (missing().length > 0 && working.size > 0) unsure = sweep(input, isSettable, bounds.budget)

  const leading = leadingTo(missing())
  const doubts = [...unsure]
    .filter(([moment]) => isAt(moment, leading))
    .map(([{ name }, reason]): Doubt => (reason === 'values' ? { reason, node: name } : { reason }))
  if (survey.partial) doubts.push({ reason: 'bound' })
  return {
    trials,
    open: missing(),
    doubts: [...new Map(doubts.map((doubt) => [JSON.stringify(doubt), doubt])).values()],
    runs,
  }
}
