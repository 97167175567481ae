// LangGraph's answer to a case, or the reason why the case is declined.
import './offline.js'
import { START, StateGraph } from '@langchain/langgraph'
import { load } from '../../dist/api/index.js'
import { channelsOf } from './channels.js'
import { documentsOf } from './edges.js'
import { codeOf, Declined, LIMITS, RESERVED } from './faults.js'
import { runCase } from './run.js'
import { decodeScript, Field, isObject, MAX_NESTING, measurePrinted, reducerFits } from './internals.js'

async function reduce({ type = 'any', reducer = 'replace', current, write }) {
  if (!Field.is({ type, reducer }) || !reducerFits(type, reducer)) throw new Declined('an invalid document')
  const channels = channelsOf(new Map([['field', { type, reducer }]]), [])
  const graph = new StateGraph(channels.schemas)
    .addNode('write', () => Object.fromEntries(channels.update([{ key: 'field', value: write }])))
    .addEdge(START, 'write')
    .compile()
  return graph.invoke(channels.input(current === undefined ? {} : { field: current })).then(
    (values) => ({ value: channels.read(values ?? {}).field ?? null }),
    (error) => ({ error: codeOf(error) }),
  )
}

function declineUnmatched({ state = {}, invariants = [] }) {
  if (invariants.length > 0) throw new Declined('invariants')
  if (Object.values(state).some((field) => field.schema !== undefined || field.private))
    throw new Declined("a field's `schema` or `private`")
}

function run(given) {
  const { workflow, workflows, input = {}, answers = {} } = given
  if (load(workflow, { dialect: 'native', workflows })._tag === 'Left') throw new Declined('an invalid document')
  for (const document of documentsOf(given)) declineUnmatched(document)
  if (!isObject(input)) throw new Declined('an input that is no object')
  if (Object.hasOwn(input, '__loop_iterations')) throw new Declined(RESERVED)
  const values = [input, ...Object.values(answers).flat()]
  if (values.some((value) => measurePrinted(value).depth > MAX_NESTING)) throw new Declined(LIMITS)
  if (decodeScript(answers)._tag === 'Left') throw new Declined('malformed answers')
  return runCase({ ...given, input })
}

export async function answerCase(given) {
  const { op, dialect = 'native' } = given
  try {
    if (dialect !== 'native') throw new Declined('another dialect')
    if (op === 'run') return await run(given)
    if (op === 'reduce') return await reduce(given)
    throw new Declined({ check: 'static checks', session: 'sessions' }[op] ?? 'templates and rules')
  } catch (error) {
    if (error instanceof Declined) return { unsupported: true, reason: error.message }
    throw error
  }
}
