import * as E from 'fp-ts/lib/Either.js'
import { load } from '../../api/load.js'
import { unloadable } from '../../conformance/reports.js'
import { type Rehearsal, rehearse, type Simulation } from '../../explore/simulate.js'
import { findAskers } from '../../machine/answers.js'
import type { Program } from '../../machine/model/graph.js'
import { locateFinding } from '../../source/locate.js'
import { type Finding, isError } from '../../value/finding.js'
import { defineCommand, EXIT, type Given, JSON_FLAG } from '../command.js'
import { DB_FLAG } from '../input/stored-run.js'
import { showFinding } from '../output/findings.js'
import { ANSWERS_FLAG, INPUT_FLAGS, readAnswers, readInput } from '../input/run-input.js'
import { reportOutcome } from '../output/outcome.js'
import { askPerson, isInteractive } from '../input/prompt.js'
import { DRIVE_FLAGS, findConfigNotes, touchesOutside } from '../input/live-flags.js'
import { printError, counted } from '../output/terminal.js'
import { tracer } from '../output/trace.js'
import { type Report, withUserCode } from '../input/user-code.js'
import { isNative, readWorkflow, type Workflow, WORKFLOW_FLAGS } from '../input/workflow.js'

function reportUnloadable(workflow: Workflow, findings: readonly Finding[], json: boolean | undefined): number {
  const located = findings.map((finding) => locateFinding(workflow, finding))
  if (json) return reportOutcome(unloadable(findings, isNative(workflow)), true, { findings: located })
  const errors = located.filter(isError)
  printError(
    `${errors.map(showFinding).join('\n\n')}\n\nNothing was run: the workflow has ${counted(errors.length, 'error')}.`,
  )
  return EXIT.failed
}

/** Once the script has run out, a person's questions go to the terminal. */
async function answerFromTerminal(program: Program, rehearsal: Rehearsal, interactive: boolean): Promise<Simulation> {
  let next = rehearsal.next()
  while (!next.done) {
    const asker = interactive
      ? [...findAskers(program, next.value).values()].find(({ request }) => request.kind === 'human')
      : undefined
    const answer = asker && (await askPerson(program, asker))
    next = rehearsal.next(asker && answer && new Map([[asker.request.id, answer]]))
  }
  return next.value
}

const FLAGS = {
  ...INPUT_FLAGS,
  ...ANSWERS_FLAG,
  journal: { value: 'FILE', help: 'keep the run in this new file, for resume and replay' },
  db: { ...DB_FLAG.db, help: 'keep the run in this SQLite file, or at this postgres:// address' },
  'run-id': { value: 'ID', help: 'with --journal, --db or handlers, the id of the run (default: a new UUID)' },
  thread: { value: 'ID', help: "likewise, the conversation that it belongs to (default: the run's id)" },
  ...WORKFLOW_FLAGS,
  ...DRIVE_FLAGS,
  ...JSON_FLAG,
} as const

async function run(file: string, flags: Given<typeof FLAGS>): Promise<Report> {
  const { json, journal, db, 'run-id': runId, thread: threadId } = flags
  const workflow = await readWorkflow(file, flags)
  if (!json) findConfigNotes(workflow.options, flags).forEach(printError)
  const input = await readInput(flags, isNative(workflow))
  const script = await readAnswers(flags.answers, isNative(workflow))
  const unloaded = (findings: readonly Finding[]) => () => reportUnloadable(workflow, findings, json)
  if (touchesOutside(workflow.options, flags) || (journal ?? db ?? runId ?? threadId) !== undefined) {
    const { startWithHost: runDriven } = await import('../run-with-host.js')
    return E.getOrElse(unloaded)(
      await runDriven(workflow, input, { flags, journal, script, config: workflow.options }, { runId, threadId }),
    )
  }
  const program = load(workflow.main.value, workflow.options)
  if (E.isLeft(program)) return unloaded(program.left)
  const rehearsal = rehearse(program.right, input, script, { onEvent: json ? undefined : tracer() })
  const simulation = await answerFromTerminal(program.right, rehearsal, !json && isInteractive())
  return () => reportOutcome(simulation, json)
}

export default defineCommand({
  operands: 'FILE',
  flags: FLAGS,
  run: ([file = ''], flags) => withUserCode(flags, () => run(file, flags)),
})
