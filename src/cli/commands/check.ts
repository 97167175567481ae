import { check } from '../../api/load.js'
import { checkAnswer } from '../../conformance/reports.js'
import { type LocatedFinding, locateFinding } from '../../source/locate.js'
import { Unreadable } from '../../source/unreadable.js'
import { isError } from '../../value/finding.js'
import { defineCommand, EXIT, JSON_FLAG } from '../command.js'
import { showFinding } from '../output/findings.js'
import { printError, counted, say, sayJson } from '../output/terminal.js'
import { readWorkflow, WORKFLOW_FLAGS } from '../input/workflow.js'

function verdict(file: string, findings: readonly LocatedFinding[]): string {
  const errors = findings.filter(isError).length
  const warnings = findings.length - errors
  if (findings.length === 0) return `${file}: valid, no findings.`
  return `${file}: ${errors === 0 ? 'valid' : counted(errors, 'error')}, ${counted(warnings, 'warning')}.`
}

export default defineCommand({
  operands: 'FILE…',
  flags: { ...WORKFLOW_FLAGS, ...JSON_FLAG },
  async run(files, flags) {
    const all: LocatedFinding[] = []
    let unreadable = false
    for (const file of new Set(files)) {
      const workflow = await readWorkflow(file, flags).catch((thrown: unknown) => {
        // One bad file does not hide the findings of the others.
        if (!(thrown instanceof Unreadable) || thrown.code === 'USAGE' || files.length === 1 || flags.json) throw thrown
        unreadable = true
        printError(`stepfold: ${thrown.code}: ${thrown.message}`)
      })
      if (!workflow) continue
      const findings = check(workflow.main.value, workflow.options).map((finding) => locateFinding(workflow, finding))
      for (const finding of findings) all.push(finding)
      if (!flags.json) say([...findings.map(showFinding), verdict(file, findings)].join('\n\n'))
    }
    if (flags.json) sayJson({ ...checkAnswer(all), findings: all })
    return unreadable ? EXIT.unreadable : all.some(isError) ? EXIT.failed : EXIT.done
  },
})
