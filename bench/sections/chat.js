// A chat of 200 turns. Each renders a prompt, pauses for the model, and appends two messages.
import '../langgraph/offline.js'
import { Annotation, Command, END, interrupt, MemorySaver, START, StateGraph } from '@langchain/langgraph'
import { load, orThrow, resume, start } from '../../dist/api/index.js'
import { awaiting, expectEqual, race, ratioOf } from '../measure.js'
import { countingTo } from '../workloads/loop.js'

const TURNS = 200
const INPUT = { user: { name: 'Ada' }, topic: 'a late parcel' }
const answerTo = (prompt) => `Certainly. ${prompt.length} characters were read, and the parcel leaves today.`

const program = orThrow(
  load({
    stepfold: 1,
    state: {
      user: { type: 'object' },
      topic: { type: 'string' },
      n: { type: 'integer', reducer: 'add', default: 0 },
      messages: { type: 'list', reducer: 'append', default: [] },
    },
    nodes: [
      {
        id: 'model',
        type: 'llm',
        prompt: 'Help {{user.name}} with {{topic}}. This is turn {{n}}, after {{messages | length}} messages.',
        set: {
          n: 1,
          messages: [
            { role: 'user', content: 'Question {{n}}' },
            { role: 'assistant', content: '{{answer}}' },
          ],
        },
        next: 'again',
      },
      countingTo(TURNS, 'model'),
    ],
  }),
)

function chatInStepfold() {
  let run = start(program, INPUT).right
  while (run.status === 'waiting') {
    const [{ id, payload }] = run.pending
    run = resume(program, run, { [id]: { ok: answerTo(payload.prompt) } }).right
  }
  return run.state.messages
}

// Plain objects in an ordinary channel, and one node a turn: LangChain's message classes would be slower.
const graph = new StateGraph(
  Annotation.Root({
    user: Annotation(),
    topic: Annotation(),
    n: Annotation({ reducer: (a, b) => a + b, default: () => 0 }),
    messages: Annotation({ reducer: (a, b) => a.concat(b), default: () => [] }),
  }),
)
  .addNode('model', ({ user, topic, n, messages }) => {
    const content = interrupt(`Help ${user.name} with ${topic}. This is turn ${n}, after ${messages.length} messages.`)
    return {
      n: 1,
      messages: [
        { role: 'user', content: `Question ${n}` },
        { role: 'assistant', content },
      ],
    }
  })
  .addEdge(START, 'model')
  .addConditionalEdges('model', ({ n }) => (n >= TURNS ? END : 'model'))
  .compile({ checkpointer: new MemorySaver() })

async function chatInLangGraph() {
  const config = { configurable: { thread_id: crypto.randomUUID() } }
  let state = await graph.invoke(INPUT, config)
  while (state.__interrupt__)
    state = await graph.invoke(new Command({ resume: answerTo(state.__interrupt__[0].value) }), config)
  return state.messages
}

export async function chat() {
  expectEqual('LangGraph.js', await chatInLangGraph(), chatInStepfold())
  const times = await race(
    {
      stepfold: awaiting(() => chatInStepfold().length),
      'LangGraph.js': awaiting(async () => (await chatInLangGraph()).length),
    },
    { rounds: 4, roundMs: 120 },
  )
  return {
    tables: { 'whole run, µs': { 'chat, 200 turns': times } },
    targets: [{ work: 'chat loop: speed over LangGraph.js', value: ratioOf(times, 'LangGraph.js'), atLeast: 100 }],
  }
}
