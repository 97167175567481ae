import fc from 'fast-check'
import { expect, test } from 'vitest'
import { check, isRight, load, simulate } from '../../src/api/index.js'
import { findConflicts } from '../../src/check/rules/conflicts.js'
import { createSuppression } from '../../src/check/error-suppression.js'
import { indexGraph } from '../../src/check/indexed-graph.js'
import { scenario } from '../../src/conformance/generators/workflows.js'
import { cyclicGroups } from '../../src/graph/strong-components.js'
import { documents, graphOf } from './graphs.js'
import { conflictsInRuns, conflictsOfPairs, leavingFanOuts, unreachable, verdictsOnReads } from './obvious.js'

const nodesWith = (code, document) =>
  check(document).flatMap((finding) => (finding.code === code ? [finding.node] : []))

const writersIn = (findings) =>
  new Set(
    findings.flatMap(({ message }) => {
      const [, a, b, key] = /^"(\w+)" and "(\w+)" both write "(\w+)"/.exec(message)
      return [`${a} ${key}`, `${b} ${key}`]
    }),
  )

const holdsFor = (arbitrary, predicate) => fc.assert(fc.property(arbitrary, (value) => void predicate(value)))

test('the writers in conflict are those of the pairs, and pruning changes no verdict', () =>
  holdsFor(documents(), (document) => {
    const graph = graphOf(document)
    const survey = indexGraph(graph, createSuppression([]), graph.flow)
    const expected = conflictsOfPairs(graph)
    expect(writersIn(findConflicts(survey, new Set()))).toEqual(expected)
    expect(writersIn(findConflicts(survey, new Set(), 0))).toEqual(expected)
  }))

test('every conflict that some choice of labels would meet is found', () =>
  holdsFor(documents(), (document) => {
    const found = writersIn(check(document).filter(({ code }) => code === 'WRITE_CONFLICT'))
    expect([...conflictsInRuns(graphOf(document))].filter((writer) => !found.has(writer))).toEqual([])
  }))

const nodesJudged = (verdicts, wanted) => verdicts.flatMap(({ id, verdict }) => (verdict === wanted ? [id] : []))

test('without cycles, the findings on reads are exactly what all the runs show', () =>
  holdsFor(documents({ cycles: ['none'], reading: true }), (document) => {
    const verdicts = verdictsOnReads(graphOf(document))
    expect(nodesWith('READ_BEFORE_WRITE', document)).toEqual(nodesJudged(verdicts, 'never'))
    expect(nodesWith('READ_MAYBE_UNSET', document)).toEqual(nodesJudged(verdicts, 'maybe'))
  }))

test('with cycles too, a read is an error exactly if no path writes it, and the unreachable nodes are exact', () =>
  holdsFor(documents({ reading: true }), (document) => {
    const graph = graphOf(document)
    expect(nodesWith('READ_BEFORE_WRITE', document)).toEqual(nodesJudged(verdictsOnReads(graph), 'never'))
    expect(nodesWith('UNREACHABLE', document)).toEqual(unreachable(graph))
  }))

test('JOIN_INVALID is at the fan-outs with separate paths round a loop and out of it', () =>
  holdsFor(documents({ cycles: ['loops'] }), (document) => {
    const graph = graphOf(document)
    expect(cyclicGroups(graph.flow.onward)).toEqual([])
    expect(new Set(nodesWith('JOIN_INVALID', document))).toEqual(new Set(leavingFanOuts(graph)))
  }))

const RULED_OUT = ['WRITE_CONFLICT', 'FIELD_UNKNOWN', 'TEMPLATE_REF_INVALID']

const answer = fc.constantFrom({ ok: 'a' }, { ok: 'b' })
const contested = fc
  .tuple(documents({ reading: false }), fc.array(answer, { minLength: 40, maxLength: 40 }), fc.boolean())
  .map(([workflow, answers, input]) => ({
    workflow,
    input: { input },
    answers: Object.fromEntries(workflow.nodes.map(({ id }, index) => [id, answers.slice(index * 3)])),
  }))

test('a workflow without errors never meets a conflict, an unknown field or a bad reference', () =>
  holdsFor(fc.oneof(scenario, contested), ({ workflow, workflows, input, answers }) => {
    const program = load(workflow, { workflows })
    fc.pre(isRight(program))
    expect(RULED_OUT).not.toContain(simulate(program.right, input, answers).error)
  }))
