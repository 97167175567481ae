// The answers to `check` and `run`, which are also what the command line prints as JSON.
import { refusal, type Simulation } from '../explore/simulate.js'
import { type Finding, isError } from '../value/finding.js'
import type { JsonObject } from '../value/json.js'

const codesOf = (findings: readonly Finding[]): string[] => [...new Set(findings.map(({ code }) => code))]

export const checkAnswer = (findings: readonly Finding[]): JsonObject => ({
  valid: !findings.some(isError),
  errors: codesOf(findings.filter(isError)),
  warnings: codesOf(findings.filter((finding) => !isError(finding))),
})

export const runAnswer = ({ status, state, visits, requests, waiting, error }: Simulation): JsonObject => ({
  status,
  ...(state && { state }),
  visits,
  requests,
  ...(waiting && { waiting }),
  ...(error !== undefined && { error }),
})

/** The run of a document that did not load. Only a native document's bad reference has a code of its own. */
export function unloadable(findings: readonly Finding[], isNative: boolean): Simulation {
  const errors = findings.filter(isError)
  const telling = errors.find(({ code }) => code === 'LIMIT_EXCEEDED' || (isNative && code === 'TEMPLATE_REF_INVALID'))
  return refusal({ code: telling?.code ?? 'WORKFLOW_INVALID', message: (telling ?? errors[0])?.message ?? '' })
}
