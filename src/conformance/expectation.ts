// What may be expected of another runtime: this interpreter's answer, less whatever the spec leaves open.
import { isList, isObject, type Json, type JsonObject, pickKeys } from '../value/json.js'
import { answerCase } from './evaluate-case.js'

/** More than any generated workflow allows itself. */
const MOST_STEPS = 300

const objectsIn = (value: Json | undefined): JsonObject[] =>
  isList(value) ? value.flatMap(objectsIn) : isObject(value) ? [value, ...Object.values(value).flatMap(objectsIn)] : []

/** The message of a caught fault is the interpreter's own wording, unless an answer gave it (ERR-3). */
function holdsOwnWording(state: Json | undefined, answers: Json | undefined): boolean {
  const given = new Set(objectsIn(answers).map(({ fail }) => fail))
  return objectsIn(state).some(
    ({ code, message }) => code !== undefined && message !== undefined && !given.has(message),
  )
}

/** A workflow that has lost its step limit to shrinking could run for long. */
function runsAway(question: JsonObject): boolean {
  const { workflow } = question
  if (!isObject(workflow)) return false
  const limits = isObject(workflow['limits']) ? workflow['limits'] : {}
  const bounded = { ...workflow, limits: { ...limits, max_steps: MOST_STEPS } }
  return limits['max_steps'] === undefined && answerCase({ ...question, workflow: bounded })['error'] === 'MAX_STEPS'
}

/** Undefined for a question that is refused, where the spec does not say which of several reasons is given. */
export function deriveExpectation(question: JsonObject): JsonObject | undefined {
  if (runsAway(question)) return undefined
  const answer = answerCase(question)
  const { status, state, error } = answer
  if (question['op'] !== 'run') return error === 'CASE_INVALID' || error === 'NODE_INVALID' ? undefined : answer
  if (state === undefined) return undefined
  // How far the other children had come when a run failed depends on how eagerly a runtime commits.
  const open = [status === 'failed' && 'visits', holdsOwnWording(state, question['answers']) && 'state']
  return pickKeys(answer, (key) => !open.includes(key))
}
