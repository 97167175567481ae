// What goes wrong between a fork and its join.
import type { WriteFact } from '../../../analysis/facts.js'
import { reachable } from '../../../graph/adjacency.js'
import type { Graph } from '../../../machine/model/graph.js'
import { quote } from '../../../value/json.js'
import type { Report } from '../../native/report.js'
import { about, type Edge, type StudioNode } from '../document.js'
import { findJoin, listBranches, type Numbered, targetOn } from '../wiring.js'

interface Branch {
  readonly edge: Edge
  /** The nodes that it can run, by number. */
  readonly members: ReadonlySet<number>
  readonly arrives: boolean
}

interface Survey extends Numbered {
  readonly graph: Graph
  readonly predecessors: Numbered['successors']
  readonly report: Report
}

/** Nested forks are walked once for each fork around them. This keeps the walks linear in all. */
const STEPS_PER_NODE = 16

function writesIn({ nodes, graph }: Survey, members: Iterable<number>): { node: string; write: WriteFact }[] {
  return [...members].flatMap((vertex) => {
    const node = nodes[vertex]?.id ?? ''
    return (graph.nodes.get(node)?.facts.writes ?? []).map((write) => ({ node, write }))
  })
}

function warnOfConflicts(survey: Survey, fork: StudioNode, branches: readonly Branch[]): void {
  const writers = new Map<string, string>()
  for (const { members } of branches) {
    const writes = writesIn(survey, members)
    for (const { node, write } of writes) {
      const rival = writers.get(write.key)
      if (rival === undefined) continue
      const who = rival === node ? `${quote(node)} writes` : `${quote(rival)} and ${quote(node)} both write`
      const message = `${who} ${quote(write.key)} in two branches of ${quote(fork.id)}. Only the later one's value is kept there: write two keys.`
      survey.report('WRITE_CONFLICT', message, write.at, { node })
    }
    for (const { node, write } of writes) writers.set(write.key, node)
  }
}

function warnOfLostWrites(survey: Survey, fork: StudioNode, { members }: Branch): void {
  const { nodes, successors, predecessors, report } = survey
  const people = [...members].filter((vertex) => nodes[vertex]?.type === 'human')
  const within = (from: number[], edges: typeof successors): Set<number> =>
    reachable(
      from,
      (vertex) => edges[vertex] ?? [],
      (vertex) => members.has(vertex),
    )
  const before = within(
    people.flatMap((person) => predecessors[person] ?? []),
    predecessors,
  )
  const rewritten = new Set(writesIn(survey, within(people, successors)).map(({ write }) => write.key))
  for (const { node, write } of writesIn(survey, before)) {
    if (rewritten.has(write.key)) continue
    const message = `${quote(node)} writes ${quote(write.key)} before a person is asked in a branch of ${quote(fork.id)}, so it is lost at the join. Copy it to another key after the reply.`
    report('WRITE_LOST', message, write.at, { node })
  }
}

/** Gives the ids of the nodes that lie in branches. */
export function warnOfForks(survey: Survey): Set<string> {
  const { nodes, numbersOf, successors, report } = survey
  const inBranches = new Set<string>()
  let steps = STEPS_PER_NODE * nodes.length + 1000
  for (const fork of nodes.filter(({ type }) => type === 'fork')) {
    const join = findJoin(fork)
    if (targetOn(fork, 'default') === undefined) {
      const message = `${quote(fork.id)} has no "default" edge, so the run ends after its branches. Add one to ${quote(join)}.`
      about(fork, report)('JOIN_INVALID', message)
    }
    const branches = listBranches(fork).map((edge): Branch => {
      let arrives = false
      const passes = (vertex: number): boolean => {
        const isJoin = nodes[vertex]?.id === join
        arrives ||= isJoin
        return !isJoin && --steps > 0
      }
      const members = reachable(numbersOf([edge]), (vertex) => successors[vertex] ?? [], passes)
      return { edge, members, arrives }
    })
    for (const { members } of branches) for (const vertex of members) inBranches.add(nodes[vertex]?.id ?? '')
    if (steps <= 0) continue
    warnOfConflicts(survey, fork, branches)
    for (const branch of branches) {
      warnOfLostWrites(survey, fork, branch)
      const message = `The branch ${quote(branch.edge.handle)} of ${quote(fork.id)} never comes to ${quote(join)}. The run still goes on from there once the branch has ended: lead it there.`
      if (!branch.arrives) report('JOIN_INVALID', message, branch.edge.at, { node: fork.id })
    }
  }
  return inBranches
}
