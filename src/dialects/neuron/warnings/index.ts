// Warnings: what Studio accepts, but runs otherwise than its author can have meant.
import { type Caller, createInputTest } from '../../../check/dataflow/calls.js'
import { reverse } from '../../../graph/adjacency.js'
import type { Graph } from '../../../machine/model/graph.js'
import { quote } from '../../../value/json.js'
import type { Report } from '../../native/report.js'
import { about, type Canvas } from '../document.js'
import { numbered, takenFrom } from '../wiring.js'
import { warnOfForks } from './forks.js'
import { warnOfHandles, warnOfUncountedCycles } from './handles.js'
import { warnOfDottedKeys } from './keys.js'
import { warnOfRepeatedTests } from './repeats.js'
import { warnOfValues } from './values.js'

/** The traps that lie between nodes. Those within one node's settings are told as it is lowered. */
export function addWarnings(canvas: Canvas, graph: Graph, callers: readonly Caller[], report: Report): void {
  const control = numbered(canvas, takenFrom)
  const inBranches = warnOfForks({ ...control, predecessors: reverse(control.successors), graph, report })
  for (const node of control.nodes) {
    if (graph.nodes.has(node.id) || node.type === 'start') warnOfHandles(node, inBranches.has(node.id), report)
    if (node.type === 'human' && graph.workflow !== undefined)
      about(node, report)(
        'NODE_INVALID',
        `${quote(node.id)} will fail the parent: a child workflow cannot ask a person.`,
      )
  }
  warnOfUncountedCycles(canvas, report)
  warnOfDottedKeys(graph, report)
  warnOfRepeatedTests(canvas.nodes, graph, report)
  warnOfValues(canvas, graph, createInputTest(graph, callers), report)
}
