import { deepStrictEqual as same, ok } from 'node:assert'
import { load, orThrow, simulate } from '../../src/api/index.js'
import { buildScenario } from '../../src/conformance/generators/workflows.js'
import { buildFlow } from '../../src/graph/control-flow.js'
import { joinSchedule } from '../../src/graph/join-schedule.js'
import { subsetsBelow } from './graphs.js'
import { acyclicGraph, choices, graph, skeleton, smallAcyclicGraphs, smallGraphs } from './inputs.js'
import { about, always, law, meets } from './law.js'
import { definitions, visitsOf } from './obvious/graphs.js'

const ids = (numbers) => numbers.map(String)
const sorted = (numbers) => [...numbers].sort((a, b) => a - b)

const wiringOf = ({ next, round }, index) => ({
  id: String(index),
  next: ids(next),
  labels: new Map(round ? [['continue', ids(round)]] : []),
  onError: [],
  repeats: round && 'continue',
})

function matchesDefinitions(drawn, reachedSets) {
  const flow = buildFlow(drawn.nodes.map(wiringOf), ids(drawn.start))
  const { live, dominates, immediate, bodies, enclosedBy, active } = definitions(drawn)
  same(
    flow.immediate,
    immediate.map((upper) => upper ?? -1),
  )
  for (const upper of live) for (const lower of live) ok(flow.dominates(upper, lower) === dominates(upper, lower))
  for (const [loop, body] of bodies) same(sorted(flow.bodyOf(loop)), sorted(body))
  for (const loop of bodies.keys()) same(sorted(flow.enclosedBy(loop)), sorted(enclosedBy(loop)))
  const schedule = joinSchedule(flow)
  for (const some of reachedSets) {
    const reached = some.filter((node) => live.has(node))
    if (reached.length > 1) same(schedule(ids(reached)).go.join(), active(reached).join(), `with ${reached} reached`)
  }
  return { bodies, enclosedBy }
}

/** `takes` says whether a branch follows an edge. Gives whether any node was held. */
function runsEachOnce({ start, nodes }, takes) {
  const schedule = joinSchedule(buildFlow(nodes.map(wiringOf), ids(start)))
  const taken = (node) => nodes[node].next.filter((target) => takes(Number(node), target))
  const ran = []
  let wasHeld = false
  for (let reached = ids(start); reached.length > 0;) {
    const { go, held } = schedule(reached)
    ok(go.length > 0)
    wasHeld ||= held.length > 0
    ran.push(...go.map(Number))
    reached = [...new Set([...held, ...ids(go.flatMap(taken))])]
  }
  const due = new Set(start)
  for (const node of due) for (const target of taken(node)) due.add(target)
  same(sorted(ran), sorted(due))
  return wasHeld
}

about('Meeting and loops')

const SUBSETS = [0, 1, 2, 3, 4].map(subsetsBelow)
const DEFINITIONS = 'MEET-1 MEET-2 MEET-3 MEET-4 MEET-6 LOOP-7 LOOP-9'

always(
  'small-graphs-match-the-definitions',
  DEFINITIONS,
  'Dominators, loop bodies, and the active nodes for each set of reached nodes are those that a plain search finds.',
  [smallGraphs],
  (drawn) => void matchesDefinitions(drawn, SUBSETS[drawn.nodes.length]),
)

law(
  'graphs-match-the-definitions',
  DEFINITIONS,
  'The same, on larger graphs with any number of loops.',
  [graph, choices],
  (drawn, masks) => {
    const { bodies, enclosedBy } = matchesDefinitions(
      drawn,
      masks.map((mask) => [...drawn.nodes.keys()].filter((node) => (mask >> node) & 1)),
    )
    meets(
      'a loop encloses another',
      [...bodies.keys()].some((loop) => enclosedBy(loop).length > 0),
    )
  },
  { effort: 5, premises: { 'a loop encloses another': 5 } },
)

always(
  'small-graphs-run-each-node-once',
  'MEET-1 MEET-5',
  'Without cycles, whichever edges are taken, each node that a branch comes to runs exactly once.',
  [smallAcyclicGraphs],
  (drawn) => {
    const edges = drawn.nodes.flatMap(({ next }, node) => next.map((target) => `${node}>${target}`))
    for (const taken of subsetsBelow(edges.length))
      runsEachOnce(drawn, (node, target) => taken.includes(edges.indexOf(`${node}>${target}`)))
  },
)

law(
  'graphs-run-each-node-once',
  'MEET-1 MEET-5',
  'The same, on larger graphs.',
  [acyclicGraph, choices],
  (drawn, masks) =>
    void meets(
      'a node is held',
      runsEachOnce(drawn, (node, target) => (masks[node % 8] >> target) % 4 > 0),
    ),
  { effort: 3, premises: { 'a node is held': 20 } },
)

law(
  'a-pass-begins-at-the-dominator',
  'MEET-1 MEET-3 MEET-4 MEET-6',
  'In any graph, a node that does not come round runs at most once for each run of its immediate dominator.',
  [graph, choices],
  (drawn, masks) => {
    const { immediate, comesRound } = definitions(drawn)
    const schedule = joinSchedule(buildFlow(drawn.nodes.map(wiringOf), ids(drawn.start)))
    const spent = new Set()
    let reached = ids(drawn.start)
    for (const mask of [...masks, ...masks]) {
      const { go, held } = schedule(reached)
      const active = go.map(Number)
      meets(
        'a node that does not come round is held',
        held.some((node) => !comesRound(Number(node))),
      )
      for (const node of active) ok(spent.size < spent.add(node).size || comesRound(node), `${node} runs twice`)
      for (const node of spent) if (active.includes(immediate[node])) spent.delete(node)
      const taken = (node) => ((mask >> node) & 1 && drawn.nodes[node].round) || drawn.nodes[node].next
      reached = [...new Set([...held, ...ids(active.flatMap(taken))])]
    }
  },
  { effort: 10, premises: { 'a node that does not come round is held': 10 } },
)

/** The blocks that are nodes, in the order in which a scenario numbers them. */
const numbered = (blocks) =>
  blocks
    .toReversed()
    .flatMap((block) =>
      block.kind === 'parallel'
        ? block.branches.flatMap(numbered)
        : [block, ...(block.arms ?? [block.body ?? []]).flatMap(numbered)],
    )

law(
  'a-node-runs-once-a-pass',
  'MEET-1 MEET-2 MEET-3 MEET-4 LOOP-6 LOOP-8',
  'However sequences, parallel branches, choices and loops are nested, each node runs as often as if the branches ran one after the other.',
  [skeleton],
  (blocks) => {
    const { workflow, answers } = buildScenario(
      { shape: { kind: 'structured', blocks }, open: true },
      { input: {}, limits: { max_steps: 100_000 } },
    )
    const due = visitsOf(blocks)
    // A choice has 24 answers.
    if ([...due].some(([block, count]) => block.kind === 'choice' && count > 24)) return
    const text = JSON.stringify(blocks)
    meets('it has a loop and parallel branches', text.includes('"loop"') && text.includes('"parallel"'))
    const { status, visits } = simulate(orThrow(load(workflow)), {}, answers)
    const expected = numbered(blocks).flatMap((block, index) =>
      due.has(block) ? [[`n${index + 1}`, due.get(block)]] : [],
    )
    same(
      { status, visits },
      { status: 'done', visits: Object.fromEntries(expected) },
      JSON.stringify({ workflow, visits, expected }),
    )
  },
  { effort: 2, premises: { 'it has a loop and parallel branches': 20 } },
)
