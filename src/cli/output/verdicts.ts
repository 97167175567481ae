// Tells a person each invariant's verdict, and a counterexample as a short story.
import { simulate } from '../../explore/simulate.js'
import type { Visit } from '../../machine/model/event.js'
import type { Program } from '../../machine/model/graph.js'
import type { InvariantVerdict } from '../../verify/index.js'
import { showAnswers, showInput, showPath } from './routes.js'
import { named, say } from './terminal.js'

function sayCounterexample(program: Program, { input = {}, answers = {} }: InvariantVerdict): void {
  const visits: Visit[] = []
  const { fault } = simulate(program, input, answers, {
    onEvent: (event) => void (event.type === 'step' && visits.push(...event.visits)),
  })
  const path = visits.flatMap(({ node, ...way }) => (node === null ? [] : [{ node, ...way }]))
  say(`  input: ${showInput(input)}`)
  for (const [node, entries] of Object.entries(answers)) say(`  ${named(node)} gets: ${showAnswers(entries)}`)
  if (fault?.node !== undefined || path.length > 0)
    say(`  path: ${showPath(fault?.node === undefined ? path : [...path, { node: fault.node }])}`)
  if (fault) say(`  ${fault.message.replace(/\s+/g, ' ')}`)
}

export function sayVerdicts(program: Program, invariants: readonly InvariantVerdict[]): void {
  for (const invariant of invariants) {
    const { id, caller, verdict, reason } = invariant
    say(`${verdict.padEnd(7)} ${named(id)}${caller === undefined ? '' : `, in the child of ${named(caller)}`}`)
    if (verdict === 'broken') sayCounterexample(program, invariant)
    if (reason !== undefined) say(`  ${reason}`)
  }
  const [holding, broken, unknown] = ['holds', 'broken', 'unknown'].map(
    (wanted) => invariants.filter(({ verdict }) => verdict === wanted).length,
  )
  say(`\n${holding} ${holding === 1 ? 'holds' : 'hold'}, ${broken} broken, ${unknown} unknown.`)
  if (holding && broken)
    say('A broken invariant ends a run, and so may shield another. Verify again once it is mended.')
}
