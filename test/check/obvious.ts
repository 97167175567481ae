// The analyses as their definitions read, with no care for speed. The real ones are compared with these.
import { createMeeting } from '../../src/graph/meeting.js'
import { allTargets } from '../../src/graph/wiring.js'

/** Each way on from a node: its targets and the keys that are written on taking it. */
function waysOf({ id, next, labels, onError, facts }) {
  const keys = (caught) => facts.writes.filter((write) => Boolean(write.caught) === caught).map(({ key }) => key)
  const ways = (labels.size > 0 ? [...labels.values()] : [next]).map((targets) => ({ targets, keys: keys(false) }))
  const all = keys(true).length > 0 ? [...ways, { targets: onError, keys: keys(true) }] : ways
  return all.map((way) => ({ ...way, source: id }))
}

function closure(from, next) {
  const found = new Set(from)
  for (const one of found) for (const other of next(one)) found.add(other)
  return found
}

const reachedFrom = (graph, ids) => closure(ids, (id) => allTargets(graph.nodes.get(id)))

export const unreachable = (graph) => [...graph.nodes.keys()].filter((id) => !reachedFrom(graph, graph.start).has(id))

const combinations = (choices) =>
  choices.reduce((all, options) => all.flatMap((chosen) => options.map((option) => [...chosen, option])), [[]])

/** Every step of every run, whatever the labels, by the machine's own schedule: its nodes, and what is kept on the way. */
function stepsOf(graph, keeps = () => []) {
  const steps = []
  closure([JSON.stringify([graph.start, []])], (position) => {
    const [reached, kept] = JSON.parse(position)
    const { go, held } = graph.schedule(reached, {}).right
    steps.push({ go, kept })
    return combinations(go.map((id) => waysOf(graph.nodes.get(id)))).map((ways) =>
      JSON.stringify(
        [
          [...held, ...ways.flatMap(({ targets }) => targets)],
          [...kept, ...ways.flatMap(keeps)],
        ].map((list) => [...new Set(list)].sort()),
      ),
    )
  })
  return steps
}

const clashes = (graph, a, b) =>
  graph.nodes
    .get(a)
    .facts.writes.filter(({ key }) => !key.startsWith('__') && a !== b)
    .filter(({ key }) => graph.nodes.get(b).facts.writes.some((write) => write.key === key))
    .flatMap(({ key }) => [`${a} ${key}`, `${b} ${key}`])

/** The writers, each with its key, that conflict in some step of some run. */
export const conflictsInRuns = (graph) =>
  new Set(stepsOf(graph).flatMap(({ go }) => go.flatMap((a) => go.flatMap((b) => clashes(graph, a, b)))))

/** The same, of all pairs of branches at any relative speed. */
export function conflictsOfPairs(graph) {
  const { numberOf } = graph.flow
  const meeting = createMeeting(graph.flow)
  const holds = (a, b) => meeting.holds(numberOf(a), numberOf(b))
  const places = (id, other) =>
    !holds(other, id) || (holds(id, other) && numberOf(id) < numberOf(other))
      ? [id, ...allTargets(graph.nodes.get(id))]
      : [id]
  const pairs = (left, right) => left.flatMap((a) => right.filter((b) => a !== b).map((b) => `${a} ${b}`))
  const live = [...reachedFrom(graph, graph.start)].flatMap((id) => waysOf(graph.nodes.get(id)))
  const all = closure(
    [{ targets: graph.start }, ...live].flatMap(({ targets }) => pairs(targets, targets)),
    (pair) => {
      const [a, b] = pair.split(' ')
      return pairs(places(a, b), places(b, a))
    },
  )
  return new Set(
    [...all]
      .map((pair) => pair.split(' '))
      .flatMap(([a, b]) => (holds(a, b) || holds(b, a) ? [] : clashes(graph, a, b))),
  )
}

/** For each node that reads a written key: `never`, `maybe` or `surely`, as writes on a path to it have set it in runs. */
export function verdictsOnReads(graph) {
  const nodes = [...graph.nodes.values()]
  const live = reachedFrom(graph, graph.start)
  return nodes.flatMap(({ id, facts: { reads } }) => {
    const key = reads[0]?.path[0].key
    if (!live.has(id) || !nodes.some(({ facts }) => facts.writes.some((write) => write.key === key))) return []
    const supplies = ({ targets, keys }) => keys.includes(key) && reachedFrom(graph, targets).has(id)
    if (![...live].some((writer) => waysOf(graph.nodes.get(writer)).some(supplies))) return [{ id, verdict: 'never' }]
    // A node that can reach the reader holds it, and so has written before it, whichever way it then takes.
    const precedes = ({ source, keys }) => supplies({ keys, targets: allTargets(graph.nodes.get(source)) })
    const visits = stepsOf(graph, (way) => (precedes(way) ? [key] : [])).filter(({ go }) => go.includes(id))
    return [{ id, verdict: visits.every(({ kept }) => kept.length > 0) ? 'surely' : 'maybe' }]
  })
}

/** The fan-outs in a loop's body from which one branch can go round and another go out, without their meeting. */
export function leavingFanOuts(graph) {
  const { loops, bodyOf, ids, immediate, dominates, numberOf } = graph.flow
  return [...loops.keys()].flatMap((number) => {
    const members = bodyOf(number)
    const loop = graph.nodes.get(ids[number])
    const body = new Set([...members].map((member) => ids[member]))
    const isAside = (id) => {
      const node = graph.nodes.get(id)
      return (
        node.executor.asks &&
        allTargets(node).length === 0 &&
        graph.flow.predecessors[graph.flow.numberOf(id)].length === 1
      )
    }
    const place = (id) => (body.has(id) ? [id] : isAside(id) ? [] : ['OUT'])
    const onward = (id) =>
      id === loop.id
        ? [...loop.labels].flatMap(([label, targets]) =>
            targets.flatMap((target) => (label === 'continue' && body.has(target) ? 'ROUND' : place(target))),
          )
        : allTargets(graph.nodes.get(id)).flatMap(place)
    const paths = (path) =>
      body.has(path.at(-1))
        ? onward(path.at(-1)).flatMap((id) => (path.includes(id) ? [] : paths([...path, id])))
        : [path]
    const parts = ({ targets }) => {
      const all = targets.flatMap(place).flatMap((id) => paths([id]))
      return all.some((one) => all.some((other) => one.every((id) => !other.includes(id))))
    }

    // The paths from the `continue` to where they re-enter the body, each ending in the last dominator that it skips.
    const isBeneath = (id) => id !== loop.id && dominates(number, numberOf(id))
    const skipped = (vertex) => (dominates(immediate[vertex], number) ? immediate[vertex] : skipped(immediate[vertex]))
    const returns = (path, id) =>
      !body.has(id) || path.includes(id)
        ? []
        : isBeneath(id)
          ? allTargets(graph.nodes.get(id)).flatMap((next) => returns([...path, id], next))
          : [[...path, skipped(numberOf(id))]]
    const reentersTwice = ({ targets }) => {
      const all = targets.flatMap((id) => returns([], id))
      return all.some((one) => all.some((other) => one.every((step) => !other.includes(step))))
    }
    const round = loop.labels.get('continue')
    const inReturn = (ids) => ids.filter((id) => body.has(id) && isBeneath(id))
    const returning = closure(inReturn(round), (id) => inReturn(allTargets(graph.nodes.get(id))))
    return [
      ...[...body].filter((id) => waysOf(graph.nodes.get(id)).some(parts)),
      ...[...returning].filter((id) => waysOf(graph.nodes.get(id)).some(reentersTwice)),
      ...(reentersTwice({ targets: round }) ? [loop.id] : []),
    ]
  })
}
