import * as E from 'fp-ts/lib/Either.js'
import { recognise } from '../../api/dialects.js'
import { load } from '../../api/load.js'
import { unloadable } from '../../conformance/reports.js'
import { type Rehearsal, rehearse, type Simulation } from '../../explore/simulate.js'
import { askersOf } from '../../machine/answers.js'
import type { Program } from '../../machine/graph.js'
import { locateFinding } from '../../source/locate.js'
import { type Finding, isError } from '../../value/finding.js'
import type { Json } from '../../value/json.js'
import { defineCommand, EXIT, JSON_FLAG } from '../command.js'
import { showFinding } from '../findings.js'
import { ANSWERS_FLAG, INPUT_FLAGS, readAnswers, readInput } from '../input.js'
import { reportOutcome } from '../outcome.js'
import { askPerson, isInteractive } from '../person.js'
import { complain, counted } from '../terminal.js'
import { tracer } from '../trace.js'
import { readWorkflow, type Workflow, WORKFLOW_FLAGS } from '../workflow.js'

function reportUnloadable(workflow: Workflow, findings: readonly Finding[], json: boolean | undefined): number {
  const located = findings.map((finding) => locateFinding(workflow, finding))
  const dialect = workflow.options.dialect ?? E.getOrElse(() => '')(recognise(workflow.main.value as Json))
  if (json) return reportOutcome(unloadable(findings, dialect === 'native'), true, { findings: located })
  const errors = located.filter(isError)
  complain(
    `${errors.map(showFinding).join('\n\n')}\n\nNothing was run: the workflow has ${counted(errors.length, 'error')}.`,
  )
  return EXIT.failed
}

/** Once the script has run out, a person's questions go to the terminal. */
async function converse(program: Program, rehearsal: Rehearsal, interactive: boolean): Promise<Simulation> {
  let next = rehearsal.next()
  while (!next.done) {
    const asker = interactive
      ? [...askersOf(program, next.value).values()].find(({ request }) => request.kind === 'human')
      : undefined
    const answer = asker && (await askPerson(program, asker))
    next = rehearsal.next(asker && answer && new Map([[asker.request.id, answer]]))
  }
  return next.value
}

export default defineCommand({
  operands: 'FILE',
  flags: { ...INPUT_FLAGS, ...ANSWERS_FLAG, ...WORKFLOW_FLAGS, ...JSON_FLAG },
  async run([file = ''], flags) {
    const { json } = flags
    const workflow = await readWorkflow(file, flags)
    const input = await readInput(flags)
    const script = await readAnswers(flags.answers)
    const program = load(workflow.main.value, workflow.options)
    if (E.isLeft(program)) return reportUnloadable(workflow, program.left, json)
    const rehearsal = rehearse(program.right, input, script, { onEvent: json ? undefined : tracer() })
    return reportOutcome(await converse(program.right, rehearsal, !json && isInteractive()), json)
  },
})
