// A node that does nothing, put on a loop's `continue` edge, must not change what the workflow means.
import { deepStrictEqual as same } from 'node:assert'
import { check, isRight, load, simulate } from '../../src/api/index.js'
import { loadWithFindings } from '../../src/api/load.js'
import { withoutBackEdges } from '../../src/check/dataflow/passes.js'
import { cyclicGroups } from '../../src/graph/strong-components.js'
import { choices, loopingWorkflow } from './inputs.js'
import { about, law, meets } from './law.js'

/** Puts the node `idle` on one of the `continue` edges. */
function withIdleNode(workflow, pick) {
  const edges = workflow.nodes.flatMap((node) => (node.next.continue ?? []).map((target) => ({ node, target })))
  const { node: loop, target } = edges[pick % edges.length]
  const rewired = {
    ...loop,
    next: { ...loop.next, continue: loop.next.continue.map((id) => (id === target ? 'idle' : id)) },
  }
  const nodes = [
    ...workflow.nodes.map((node) => (node === loop ? rewired : node)),
    { id: 'idle', type: 'join', next: target },
  ]
  return { ...workflow, nodes }
}

const findingsOf = (workflow) =>
  check(workflow)
    .filter(({ node }) => node !== 'idle')
    .map(({ code, node }) => `${code} ${node}`)

function outcomeOf(workflow, labels) {
  const answers = Object.fromEntries(
    workflow.nodes
      .filter(({ type }) => type === 'decide')
      .map(({ id }, index) => [
        id,
        Array.from({ length: 150 }, (_, visit) => ({ ok: labels[(index + visit) % labels.length] })),
      ]),
  )
  const { status, error, state, visits: { idle = 0, ...visits } = {} } = simulate(load(workflow).right, {}, answers)
  return { idle, outcome: { status, error, state, visits } }
}

function partsOnTangledCycle(workflow) {
  const { flow } = loadWithFindings(workflow, {}).graph
  const tangled = cyclicGroups(withoutBackEdges(flow)).flat()
  return tangled.length > 0 && [...flow.loops.values()].some((targets) => targets.length > 1)
}

about('Meeting and loops')

law(
  'an-idle-node-changes-no-finding',
  'LOOP-7 FIND-7 FIND-9 FIND-10 FIND-13 FIND-17',
  'Putting a node that does nothing on a `continue` edge changes no finding.',
  [loopingWorkflow, choices],
  (workflow, [pick]) => {
    const findings = findingsOf(workflow)
    meets(
      'there is a finding on a read',
      findings.some((finding) => finding.startsWith('READ_')),
    )
    meets(
      'there is a finding on branches',
      findings.some((finding) => /^(JOIN|WRITE)_/.test(finding)),
    )
    same(findingsOf(withIdleNode(workflow, pick)), findings)
  },
  { premises: { 'there is a finding on a read': 15, 'there is a finding on branches': 12 } },
)

law(
  'an-idle-node-changes-no-run',
  'LOOP-7 LOOP-8 MEET-2 MEET-4',
  "Nor does it change any other node's visits, or the result, unless branches race on a field, fail to meet (`FIND-13`), or part at a `continue` on a cycle that has several entries.",
  [loopingWorkflow, choices],
  (drawn, [pick, ...rest]) => {
    const labels = rest.map((choice) => 'ab'[choice % 2])
    // Each node counts its own visits in a field of its own, so none races with another.
    const nodes = drawn.nodes.map((node) =>
      node.set ? { ...node, set: { [node.id]: `{{${node.id} | default(0) | plus(1)}}` } } : node,
    )
    const workflow = { ...drawn, nodes, limits: { max_steps: 150 } }
    const program = load(workflow)
    if (!isRight(program) || program.right.warnings.some(({ code }) => code === 'JOIN_INVALID')) return
    if (partsOnTangledCycle(workflow)) return
    const { idle, outcome } = outcomeOf(withIdleNode(workflow, pick), labels)
    if (outcome.error === 'MAX_STEPS') return
    meets('the idle node runs', idle > 0)
    meets('it runs among parallel branches', idle > 0 && JSON.stringify(workflow).match(/"n\d+","n\d+"/))
    meets('it runs among several loops', idle > 0 && Object.keys(outcome.state.__loop_iterations).length > 1)
    same(outcome, outcomeOf(workflow, labels).outcome)
  },
  { premises: { 'the idle node runs': 30, 'it runs among parallel branches': 15, 'it runs among several loops': 18 } },
)
