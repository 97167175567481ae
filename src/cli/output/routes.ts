// Tells a person what an exploration found.
import type { Doubt, Exit, Exploration, Route } from '../../explore/explore.js'
import { equal } from '../../value/equality.js'
import type { Json } from '../../value/json.js'
import { brief, counted, named, say } from './terminal.js'

const MOST_EXITS = 24
const LONGEST_VALUE = 200

const showExit = ({ node, label, caught }: Exit): string =>
  named(node) + (caught ? ' (on_error)' : label === undefined ? '' : ` (${named(label)})`)

export function showPath(path: readonly Exit[]): string {
  const exits = path.map(showExit)
  const skipped = exits.length - MOST_EXITS
  return (skipped > 1 ? exits.toSpliced(MOST_EXITS / 2, skipped, `… ${skipped} more …`) : exits).join(' → ')
}

export const showInput = (input: Json): string => brief(input, 2 * LONGEST_VALUE)

/** An answer that is given several times in a row is shown once. */
export function showAnswers(answers: readonly Json[]): string {
  const runs: { answer: Json; count: number }[] = []
  for (const answer of answers) {
    const last = runs.at(-1)
    if (last && equal(last.answer, answer)) last.count++
    else runs.push({ answer, count: 1 })
  }
  return runs.map(({ answer, count }) => brief(answer, LONGEST_VALUE) + (count > 1 ? ` × ${count}` : '')).join(', ')
}

function showEnd({ status, fault, waiting = [] }: Route): string {
  if (fault) return `fails with ${named(fault.code)}${fault.node === undefined ? '' : ` at ${named(fault.node)}`}`
  return status === 'done' ? 'done' : `left waiting at ${waiting.map(named).join(', ')}`
}

function sayRoute(route: Route, index: number): void {
  const { path, input, answers, fault } = route
  say(`Route ${index + 1}: ${showEnd(route)}`)
  if (path.length > 0) say(`  path: ${showPath(path)}`)
  say(`  input: ${showInput(input)}`)
  for (const [node, entries] of Object.entries(answers)) say(`  ${named(node)} gets: ${showAnswers(entries)}`)
  if (fault) say(`  fault: ${fault.message.replace(/\s+/g, ' ')}`)
  say()
}

function showDoubts(doubts: readonly Doubt[]): string[] {
  const has = (reason: Doubt['reason']): boolean => doubts.some((doubt) => doubt.reason === reason)
  const list = (reason: Doubt['reason']): string =>
    doubts.flatMap((doubt) => (doubt.reason === reason ? [named(doubt.node ?? '')] : [])).join(', ')
  return [
    ...(has('budget') ? ['It hit its bound. Raise it with --budget.'] : []),
    ...(has('limit') ? ["A run was ended by a limit: the search's own, such as --max-steps, or the workflow's."] : []),
    ...(has('values') ? [`A value that it did not try may lead another way at: ${list('values')}.`] : []),
    ...(has('invariant')
      ? [`Routes cannot show that an invariant holds: ${list('invariant')}. Run stepfold verify.`]
      : []),
  ]
}

export function sayExploration({ routes, unreached, untaken, faults, complete, doubts, runs }: Exploration): void {
  const listed = (names: readonly string[]): string => (names.length > 0 ? names.join(', ') : 'none')
  routes.forEach(sayRoute)
  say(`${counted(routes.length, 'route')}, from ${counted(runs, 'run')}.`)
  say(`Unreached nodes: ${listed(unreached.map(named))}`)
  say(`Untaken edges: ${listed(untaken.map(showExit))}`)
  say(`Faults: ${listed(faults.map(named))}`)
  if (!complete) say(`The search is not complete.\n  ${showDoubts(doubts).join('\n  ')}`)
  else if (unreached.length + untaken.length === 0) say('The search is complete: every node and edge has a route.')
  else say('The search is complete: what it did not reach cannot be reached.')
}
