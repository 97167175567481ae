import * as E from 'fp-ts/lib/Either.js'
import { load } from '../../api/load.js'
import { explore } from '../../explore/explore.js'
import { locateFinding } from '../../source/locate.js'
import { type Finding, isError } from '../../value/finding.js'
import { quote } from '../../value/json.js'
import { defineCommand, EXIT, JSON_FLAG, misuse } from '../command.js'
import { showFinding } from '../output/findings.js'
import { INPUT_FLAGS, readInput } from '../input/run-input.js'
import { sayExploration } from '../output/routes.js'
import { printError, counted, named, say, sayJson } from '../output/terminal.js'
import { openCaseFile } from '../output/save-cases.js'
import { isNative, readWorkflow, type Workflow, WORKFLOW_FLAGS } from '../input/workflow.js'

function readCount(flag: string, written: string | undefined): number | undefined {
  if (written === undefined) return undefined
  return /^[1-9]\d{0,14}$/.test(written)
    ? Number(written)
    : misuse(`--${flag} takes a whole number from 1, such as 500000; found ${quote(written)}.`)
}

function reportUnloadable(workflow: Workflow, findings: readonly Finding[], json: boolean | undefined): number {
  const located = findings.map((finding) => locateFinding(workflow, finding))
  const errors = located.filter(isError)
  const error = 'WORKFLOW_INVALID'
  const summary = `Nothing was explored: the workflow has ${counted(errors.length, 'error')}.`
  if (json) sayJson({ routes: [], unreached: [], faults: [error], complete: false, error, findings: located })
  else printError([...errors.map(showFinding), summary].join('\n\n'))
  return EXIT.failed
}

export default defineCommand({
  operands: 'FILE',
  flags: {
    cases: { value: 'FILE', help: 'save the routes as run cases' },
    message: { ...INPUT_FLAGS.message, help: 'fixes the field "input"' },
    input: { ...INPUT_FLAGS.input, help: 'fixes these fields of the input, or @FILE' },
    budget: { value: 'STEPS', help: 'the steps of all runs together; default 100000' },
    'max-steps': { value: 'STEPS', help: 'the steps of one run; default 5000' },
    ...WORKFLOW_FLAGS,
    ...JSON_FLAG,
  },
  async run([file = ''], flags) {
    const { json, cases } = flags
    const bounds = { budget: readCount('budget', flags.budget), maxSteps: readCount('max-steps', flags['max-steps']) }
    const workflow = await readWorkflow(file, flags)
    const input = await readInput(flags, isNative(workflow))
    const caseFile = cases === undefined ? undefined : await openCaseFile(cases, 'explored', workflow)
    const program = load(workflow.main.value, workflow.options)
    if (E.isLeft(program)) return reportUnloadable(workflow, program.left, json)

    const exploration = explore(program.right, { input, ...bounds })
    const { fault, routes } = exploration
    if (fault) {
      if (json) sayJson({ ...exploration, error: fault.code })
      else printError(`Refused: ${named(fault.code)}: ${fault.message}`)
      return EXIT.failed
    }
    const saved = await caseFile?.save(program.right, routes)
    if (json) sayJson(exploration)
    else sayExploration(exploration)
    if (saved !== undefined && !json) say(saved)
    return EXIT.done
  },
})
