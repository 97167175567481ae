import { drawGraph } from '../../api/mermaid.js'
import { loadWithFindings } from '../../api/load.js'
import { locateFinding } from '../../source/locate.js'
import { isError } from '../../value/finding.js'
import { defineCommand, EXIT, JSON_FLAG } from '../command.js'
import { showFinding } from '../output/findings.js'
import { printError, say, sayJson } from '../output/terminal.js'
import { readWorkflow, WORKFLOW_FLAGS } from '../input/workflow.js'

export default defineCommand({
  operands: 'FILE',
  flags: { ...WORKFLOW_FLAGS, ...JSON_FLAG },
  async run([file = ''], flags) {
    const workflow = await readWorkflow(file, flags)
    const { findings, graph } = loadWithFindings(workflow.main.value, workflow.options)
    const errors = findings.filter(isError).map((finding) => locateFinding(workflow, finding))
    // A picture helps most with a workflow that has errors, so what could be read of one is drawn too.
    const mermaid = graph ? drawGraph(graph) : null
    if (flags.json) sayJson({ mermaid, findings: errors })
    else if (mermaid !== null) say(mermaid)
    if (errors.length > 0 && !flags.json) printError(errors.map(showFinding).join('\n\n'))
    return errors.length > 0 ? EXIT.failed : EXIT.done
  },
})
