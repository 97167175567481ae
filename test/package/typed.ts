// Compiled against the installed package.
import { isKind, load, orThrow, start, workflow } from 'stepfold'
import { drive, type Handlers } from 'stepfold/host'

const flow = workflow({ n: { type: 'integer', reducer: 'add', default: 0 } })
  .llm('count', { prompt: 'How many?', schema: { type: 'integer' }, output_key: 'n' })
  .build()
const program = orThrow(load(flow.document, flow))
const run = orThrow(start(program))

export const n: number = run.state.n
// @ts-expect-error the state is typed
export const wrong: string = run.state.n
export const prompts: string[] = run.pending.flatMap((request) =>
  isKind(request, 'llm') ? request.payload.prompt : [],
)

const handlers: Handlers = { llm: ({ payload }) => payload.prompt.length }
export const driven = drive(program, run, { handlers })
