// Tells how a run ended, and gives the exit status.
import { runAnswer } from '../../conformance/reports.js'
import { summariseRequest } from '../../explore/script.js'
import type { Simulation } from '../../explore/simulate.js'
import type { Request } from '../../machine/model/executor.js'
import type { Run } from '../../machine/model/run.js'
import type { State } from '../../state/field.js'
import { print } from '../../value/print.js'
import { EXIT } from '../command.js'
import { brief, printError, counted, indented, named, say, sayJson } from './terminal.js'

const MOST_LISTED = 20

const SAMPLE_ANSWERS: Readonly<Record<string, unknown>> = { retrieve: [{ text: '…', score: 1 }] }

/** What is said after a run that waits or has failed: how to go on. */
export type Advice = (run: Run) => readonly string[]

const scriptAdvice: Advice = ({ pending }) => {
  const listed = pending.slice(0, MOST_LISTED)
  const sample = Object.fromEntries(listed.map(({ node, kind }) => [node, [{ ok: SAMPLE_ANSWERS[kind] ?? '…' }]]))
  return pending.length === 0
    ? []
    : ["To answer, run again with --answers FILE, adding to each node's list in it:", `  ${JSON.stringify(sample)}`]
}

function sayWaiting(pending: readonly Request[]): void {
  const listed = pending.slice(0, MOST_LISTED)
  say(`\nWaiting for ${counted(pending.length, 'answer')}:`)
  for (const request of listed)
    say(`  ${named(request.node)} (${named(request.kind)}): ${brief(summariseRequest(request), 400)}`)
  if (pending.length > listed.length) say(`  … and ${pending.length - listed.length} more`)
}

export function sayState(title: string, state: State): void {
  say(`\n${title} The state:`)
  for (const [key, value] of Object.entries(state)) if (key !== 'reply') say(`  ${named(key)}: ${brief(value, 200)}`)
  if (state['reply'] !== undefined) say(`Reply:\n${indented(print(state['reply']))}`)
}

export function reportOutcome(
  simulation: Simulation,
  json: boolean | undefined,
  more: object = {},
  advice = scriptAdvice,
): number {
  const { state = {}, unused, fault, run } = simulation
  // A run that was stopped while it computed can be resumed, as one that waits can.
  const status = run?.status === 'running' ? 'waiting' : simulation.status
  if (json) {
    sayJson({ ...runAnswer({ ...simulation, status }), pending: run?.pending ?? [], fault, ...more })
    return EXIT[status]
  }
  for (const [node, entries] of Object.entries(unused))
    printError(`Note: ${counted(entries.length, 'scripted answer')} for ${named(node)} went unused or was refused.`)
  if (fault)
    printError(
      `${run ? '\nFailed' : 'Refused'}: ${named(fault.code)}${fault.node === undefined ? '' : ` at ${named(fault.node)}`}: ${fault.message}`,
    )
  else if (run?.status === 'running') sayState(`Stopped after ${counted(run.steps, 'step')}.`, state)
  else if (status === 'waiting') sayWaiting(run?.pending ?? [])
  else sayState('Done.', state)
  if (run && status !== 'done') for (const line of advice(run)) (fault ? printError : say)(line)
  return EXIT[status]
}
