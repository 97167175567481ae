// Findings from outside the editor. With this field an editor marks them, and makes no checks of its own, so that its
// marks agree with a list of the same findings.
import { StateEffect, type StateEffectType, StateField } from '@codemirror/state'
import type { Problem } from '../../template/syntax.js'
import type { Finding } from '../../value/finding.js'

/** A problem without `severity` is an error. One about the whole text has an empty range. */
export type MarkedProblem = Problem & Partial<Pick<Finding, 'severity'>>

/** Gives the findings about the text as it is now. */
export const report: StateEffectType<readonly Finding[]> = StateEffect.define()

/** Until the next report, a mark moves with its text, and goes if that is edited. */
export const reportedField: StateField<readonly MarkedProblem[]> = StateField.define<readonly MarkedProblem[]>({
  create: () => [],
  update(problems, { effects, changes, newDoc }) {
    const findings = effects.findLast((effect) => effect.is(report))?.value
    if (findings)
      return findings.map(({ message, severity, span }) => ({
        message,
        severity,
        ...(span && span.end <= newDoc.length ? span : { start: 0, end: 0 }),
      }))
    if (changes.empty) return problems
    return problems
      .filter(({ start, end }) => start < end && !changes.touchesRange(start + 1, end - 1))
      .map((problem) => ({ ...problem, start: changes.mapPos(problem.start, 1), end: changes.mapPos(problem.end, -1) }))
  },
})

export const isWarning = ({ severity }: MarkedProblem): boolean => severity === 'warning'

/** The class that colours text with these problems. */
export const chooseClass = (problems: readonly MarkedProblem[]): string =>
  problems.length === 0 ? '' : problems.every(isWarning) ? 'cm-template-warning' : 'cm-template-invalid'
