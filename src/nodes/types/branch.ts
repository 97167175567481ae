// Nodes that choose a label by rules.
import * as E from 'fp-ts/lib/Either.js'
import { holds, Rule, testsPresence } from '../../condition/rule.js'
import { done, type Snapshot } from '../../machine/model/executor.js'
import * as C from '../../value/codec.js'
import type { Fault } from '../../value/fault.js'
import type { DocumentPath } from '../../value/finding.js'
import { quote } from '../../value/json.js'
import { andThen, defineNode, type Evaluate, type NodeContext } from '../define.js'

export type RuleContext = Pick<NodeContext, 'path' | 'value' | 'tests' | 'report'>

/** `label` is the one that the rule speaks for when it holds. */
export function compileRule(rule: Rule, context: RuleContext, at: DocumentPath, label: string): Evaluate<boolean> {
  const { state_key = 'input', operator = 'not_empty', value = null, strict = false } = rule
  const subject = context.path(state_key, [...at, 'state_key'], { optional: testsPresence(operator) })
  const wanted = context.value(value, [...at, 'value'])
  context.tests({ subject: subject.term, operator, value: wanted.term, strict, label, at })
  return andThen(subject, (found, snapshot) => {
    const resolved = wanted(snapshot)
    return E.isLeft(resolved) ? resolved : E.right(holds(operator, found, resolved.right, strict))
  })
}

/** The index of the first rule that gives `result`, or -1. */
const firstGiving =
  (result: boolean, rules: readonly Evaluate<boolean>[]) =>
  (snapshot: Snapshot): E.Either<Fault, number> => {
    for (const [index, rule] of rules.entries()) {
      const given = rule(snapshot)
      if (E.isLeft(given)) return given
      if (given.right === result) return E.right(index)
    }
    return E.right(-1)
  }

export function reportRepeats(
  labels: readonly string[],
  context: NodeContext,
  at: (index: number) => DocumentPath,
): void {
  const seen = new Set<string>()
  labels.forEach((label, index) => {
    if (seen.has(label)) context.report('NODE_INVALID', `The label ${quote(label)} is given twice.`, at(index))
    seen.add(label)
  })
}

/** One rule, or several. */
export const Test = C.shape({}, { ...Rule.optional, rules: C.list(Rule), logic: C.oneOf('logic', ['all', 'any']) })

export function compileTest(test: C.TypeOf<typeof Test>, context: RuleContext): Evaluate<boolean> {
  const { rules, logic } = test
  const stray = rules && Object.keys(Rule.optional).find((key) => key in test)
  if (stray)
    context.report('NODE_INVALID', `Give one rule or "rules", not both: move ${quote(stray)} into "rules".`, [stray])
  if (!rules) return compileRule(test, context, [], 'true')
  const any = logic === 'any'
  const compiled = rules.map((rule, index) => compileRule(rule, context, ['rules', index], 'true'))
  return andThen(firstGiving(any, compiled), (index) => E.right(index >= 0 === any))
}

export const condition = defineNode({
  settings: Test,
  labels: () => ['true', 'false'],
  compile: (test, context) => ({
    run: andThen(compileTest(test, context), (result) => done({ label: String(result) })),
  }),
})

export const switchNode = defineNode({
  settings: C.shape({ cases: C.list(C.shape({ id: C.name }, Rule.optional), 1) }, {}),
  labels: ({ cases }) => cases.map(({ id }) => id),
  optionalLabels: ['default'],
  compile({ cases }, context) {
    reportRepeats(
      cases.map(({ id }) => id),
      context,
      (index) => ['cases', index, 'id'],
    )
    const tests = cases.map((rule, index) => compileRule(rule, context, ['cases', index], rule.id))
    return { run: andThen(firstGiving(true, tests), (index) => done({ label: cases[index]?.id ?? 'default' })) }
  },
})
