// LangGraph's answer to a case, or the reason why the case is declined.
import './offline.js'
import { START, StateGraph } from '@langchain/langgraph'
import { load } from '../../dist/api/index.js'
import { reducerFits } from '../../dist/state/field.js'
import { Field } from '../../dist/dialects/native/document.js'
import { isObject } from '../../dist/value/json.js'
import { MAX_NESTING, measurePrinted } from '../../dist/value/measure.js'
import { channelsOf } from './channels.js'
import { codeOf, Declined, LIMITS } from './faults.js'
import { runCase } from './run.js'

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

function run(given) {
  const { workflow, workflows, input = {}, answers = {} } = given
  if (load(workflow, { dialect: 'native', workflows })._tag === 'Left') throw new Declined('an invalid document')
  if (!isObject(input)) throw new Declined('an input that is no object')
  const values = [
    input,
    ...Object.values(answers)
      .flat()
      .map(({ ok = null }) => ok),
  ]
  if (values.some((value) => measurePrinted(value).depth > MAX_NESTING)) throw new Declined(LIMITS)
  return runCase({ ...given, input })
}

export async function answerCase(given) {
  const { op, dialect = 'native' } = given
  try {
    if (dialect !== 'native') throw new Declined('another dialect')
    if (op === 'run') return await run(given)
    if (op === 'reduce') return await reduce(given)
    throw new Declined(op === 'check' ? 'static checks' : 'templates and rules')
  } catch (error) {
    if (error instanceof Declined) return { unsupported: true, reason: error.message }
    throw error
  }
}
