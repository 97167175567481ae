// The answers to `check` and `run`, which are also what the command line prints as JSON.
import type { Script } from '../explore/script.js'
import { refusal, simulate, type Simulation } from '../explore/simulate.js'
import type { Program } from '../machine/model/graph.js'
import { type Finding, isError } from '../value/finding.js'
import type { JsonObject } from '../value/json.js'

const listCodes = (findings: readonly Finding[]): string[] => [...new Set(findings.map(({ code }) => code))]

export const checkAnswer = (findings: readonly Finding[]): JsonObject => ({
  valid: !findings.some(isError),
  errors: listCodes(findings.filter(isError)),
  warnings: listCodes(findings.filter((finding) => !isError(finding))),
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

/** The inputs of a `run` case. */
interface RunInputs {
  readonly workflow: unknown
  readonly workflows?: object
  readonly input: object
  readonly answers: Script
}

/** A `run` case, as a line of JSON, that expects what the program does now. */
export function recordCase(
  id: string,
  program: Program,
  inputs: RunInputs,
): { readonly line: string; readonly result: Simulation } {
  const { workflow, workflows = {}, input, answers } = inputs
  const result = simulate(program, input, answers)
  const children = Object.keys(workflows).length > 0 && { workflows }
  const line = JSON.stringify({
    id,
    op: 'run',
    dialect: program.dialect,
    workflow,
    ...children,
    input,
    answers,
    expect: runAnswer(result),
  })
  return { line, result }
}
