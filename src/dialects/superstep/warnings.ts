// Faults of timing that Superstep's own check lets through. They are found by following the schedule down every
// choice of labels, without values. The search has a budget, so a very tangled graph may get fewer warnings.
import { at, depthFirst, reachable } from '../../graph/adjacency.js'
import { quote, quoteAll } from '../../value/json.js'
import { isRouter, type Layout, type Link, type Vertex } from './layout.js'
import { BEFORE_START, type Superstep } from './notes.js'
import { type Report, WARNING } from './report.js'
import { findVertices, follow, pauses, resumed } from './schedule.js'

const BUDGET = 100_000
const BUDGET_A_NODE = 20

/** Tells the edges that go round a cycle from those that lead on. */
function backEdges({ successors }: Layout, start: readonly Vertex[]): (link: Link) => boolean {
  const seen = new Set<number>()
  const finished = new Map<number, number>()
  const isNew = (number: number): boolean => seen.size < seen.add(number).size
  for (const { number } of start) depthFirst(successors, number, isNew, (left) => finished.set(left, finished.size))
  return ({ from, to }) => (finished.get(to.number) ?? 0) >= (finished.get(from.number) ?? 0)
}

/** Each way for the nodes of a superstep to take their edges. */
function* listChoices(nodes: readonly Vertex[]): Generator<readonly Link[]> {
  const fixed = nodes.flatMap((node) => (isRouter(node) ? [] : node.outgoing))
  const routers = nodes.filter(isRouter)
  const ways = routers.reduce((product, { outgoing }) => product * outgoing.length, 1)
  for (let way = 0; way < ways; way++) {
    let rest = way
    const chosen = routers.map(({ outgoing }) => {
      const link = at(outgoing, rest % outgoing.length)
      rest = Math.floor(rest / outgoing.length)
      return link
    })
    yield [...fixed, ...chosen]
  }
}

export function addWarnings(layout: Layout, start: readonly string[], limit: number, report: Report): void {
  const { vertices } = layout
  const goesBack = backEdges(layout, findVertices(layout, start))
  let budget = BUDGET + BUDGET_A_NODE * vertices.length
  const warned = new Set<Vertex>()
  function warn(code: string, vertex: Vertex, message: string): void {
    if (warned.size < warned.add(vertex).size) report(code, message, vertex, WARNING)
  }

  /** The nodes from which another branch may come in the same pass: by an edge that goes round, if this one does. */
  const searches = new Map<Link, ReadonlySet<number>>()
  function rivalsOf(link: Link): ReadonlySet<number> {
    const known = searches.get(link)
    if (known) return known
    const sources = ({ incoming }: Vertex, round: boolean): number[] =>
      incoming.flatMap((edge) => (goesBack(edge) === round ? edge.from.number : []))
    const found = reachable(
      sources(link.to, goesBack(link)),
      (number) => sources(at(vertices, number), false),
      (number) => number !== link.to.number,
    )
    budget -= found.size + link.to.incoming.length
    searches.set(link, found)
    return found
  }

  function checkMeetings(links: readonly Link[], nodes: readonly Vertex[]): void {
    for (const link of links) {
      const { to } = link
      const meets = to.incoming.length > 1 && to.type !== 'end' && to.type !== 'join'
      if (!meets || nodes.length < 2 || warned.has(to) || (budget -= nodes.length) < 0) continue
      const rivals = rivalsOf(link)
      const late = nodes.find(({ number }) => rivals.has(number))
      if (!late) continue
      const message = `${quote(to.id)} can run twice: one branch reaches it while another is still at ${quote(late.id)}.`
      warn('JOIN_INVALID', to, `${message} Let them meet in a Join.`)
    }
  }

  function checkPause({ marks }: Superstep, nodes: readonly Vertex[]): void {
    const human = quote(nodes.find(({ type }) => type === 'human')?.id ?? '')
    for (const { join, arrived } of marks)
      for (const vertex of findVertices(layout, [join])) {
        const lost = `The pause at ${human} makes the Join ${quote(join)} forget that ${quote(arrived[0] ?? '')} has arrived`
        warn('JOIN_INVALID', vertex, `${lost}, so it may never run. Ask before the branches part, or after they meet.`)
      }
  }

  function checkDeaf({ deaf }: Superstep, links: readonly Link[]): void {
    const joins = new Set(deaf)
    for (const { from, to } of links) {
      if (!joins.has(to.id) || from.type === 'foreach') continue
      const message = `The Join ${quote(to.id)} can run beside a Human, and then ignores its branches until the next pause.`
      warn('JOIN_INVALID', to, `${message} Ask before the branches part, or after they meet.`)
    }
  }

  // A count of 0 stands for any: once a path has gone round a cycle, its length depends on the values.
  const first = follow(layout, BEFORE_START, start, () => undefined)
  const found = new Map([['', first]])
  const ran = new Set<Vertex>()
  const marked = new Set<string>()
  for (const superstep of found.values()) {
    const nodes = findVertices(layout, superstep.nodes)
    for (const node of nodes) ran.add(node)
    if (superstep.count === limit && nodes[0]) {
      const message = `A path reaches ${quote(nodes[0].id)} in superstep ${limit} without a loop or a pause, and fails there.`
      warn('MAX_STEPS', nodes[0], `${message} Superstep allows this workflow ${limit - 1}.`)
    }
    for (const links of listChoices(nodes)) {
      const labels = new Map(links.map(({ from, label }) => [from, label]))
      const targets = links.map(({ target }) => target)
      const next = follow(layout, superstep, targets, (loop) => labels.get(loop))
      const marks = next.marks.map(({ join, arrived }) => [join, ...arrived.toSorted()]).sort()
      if ((budget -= 1 + links.length + marks.flat().length + next.deaf.length) < 0) return
      checkDeaf(superstep, links)
      for (const { join } of next.marks) marked.add(join)
      const coming = findVertices(layout, next.nodes)
      checkMeetings(links, coming)
      const paused = pauses(coming)
      if (paused) checkPause(next, coming)
      const counts = superstep.count > 0 && superstep.count < limit && !links.some(goesBack)
      const added = paused ? resumed(layout, next) : { ...next, count: counts ? next.count : 0 }
      const key = JSON.stringify([added.nodes, added.count, paused ? [] : marks, added.deaf])
      if (!found.has(key)) found.set(key, added)
    }
  }

  for (const join of findVertices(layout, [...marked]).filter((join) => !ran.has(join))) {
    const sources = quoteAll(join.incoming.slice(0, 10).map(({ source }) => source))
    const message = `The Join ${quote(join.id)} can never run: it waits for all of ${sources}, and no run reaches them all.`
    warn('JOIN_INVALID', join, `${message} Arms of a Condition need no Join; lead them to the next node.`)
  }
}
