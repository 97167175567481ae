// What may be expected of another runtime: this interpreter's answer, less whatever the spec leaves open.
import { isList, isObject, type Json, type JsonObject, pickKeys } from '../value/json.js'
import { answerCase } from './evaluate-case.js'

/** More than any generated workflow allows itself. */
const MOST_STEPS = 300

const INPUT_REFUSALS = ['TYPE_MISMATCH', 'FIELD_UNKNOWN', 'INPUT_MISSING', 'LIMIT_EXCEEDED']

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

const hasChildren = (workflow: Json | undefined): boolean => objectsIn(workflow).some((node) => 'workflow' in node)

/** Undefined for a malformed question or a refused document: those are for `check` to answer. */
export function deriveExpectation(question: JsonObject): JsonObject | undefined {
  if (runsAway(question)) return undefined
  const answer = answerCase(question)
  const { status, state, error } = answer
  if (error === 'CASE_INVALID' || error === 'NODE_INVALID') return undefined
  if (!('workflow' in question)) return answer
  if (state === undefined)
    return INPUT_REFUSALS.some((code) => code === error) ? { status: 'failed', error: error ?? null } : undefined
  const unspecified = [
    'node', // FAULT-7
    status === 'failed' && hasChildren(question['workflow']) && 'visits', // FAULT-1
    holdsOwnWording(state, question['answers'] ?? question['actions']) && 'state',
  ]
  return pickKeys(answer, (key) => !unspecified.includes(key))
}
