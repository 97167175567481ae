// The same two workflows in stepfold and in LangGraph.js. Each step is on disk before the next begins: LangGraph runs
// with durability "sync", and the databases have the same settings for both.
import '../langgraph/offline.js'
import { Annotation, END, START, StateGraph } from '@langchain/langgraph'
import { chatWorkflow } from '../workloads/chat.js'
import { countingTo } from '../workloads/loop.js'

const SYNC = { durability: 'sync', recursionLimit: 1e6 }

export const stepfold = (runs) => ({
  async count(steps) {
    const work = { id: 'work', type: 'tool', name: 'work', output_key: 'n', next: 'again' }
    const state = { n: { type: 'number', reducer: 'add' } }
    const workflow = { stepfold: 1, state, limits: { max_steps: 1e6 }, nodes: [work, countingTo(steps, 'work')] }
    return (await runs.start(workflow, {}, { handlers: { tool: async () => 1 } })).run.state.n
  },
  async chat(turns) {
    let { run } = await runs.start(
      chatWorkflow({ messages: { type: 'list', reducer: 'append', default: [] } }, '{{messages}}'),
    )
    for (const [said, reply] of turns)
      ({ run } = await runs.answer(
        run.runId,
        { [run.pending[0].id]: { ok: said } },
        { handlers: { llm: async () => reply } },
      ))
    return run.state.messages
  },
})

export const langGraph = (checkpointer) => ({
  async count(steps) {
    const graph = new StateGraph(Annotation.Root({ n: Annotation({ reducer: (a, b) => a + b, default: () => 0 }) }))
      .addNode('work', async () => ({ n: 1 }))
      .addEdge(START, 'work')
      .addConditionalEdges('work', ({ n }) => (n < steps ? 'work' : END))
      .compile({ checkpointer })
    return (await graph.invoke({ n: 0 }, { ...SYNC, configurable: { thread_id: crypto.randomUUID() } })).n
  },
  // Plain objects in an ordinary channel: LangChain's message classes would take more bytes.
  async chat(turns) {
    let [reply, state] = []
    const graph = new StateGraph(
      Annotation.Root({ messages: Annotation({ reducer: (a, b) => a.concat(b), default: () => [] }) }),
    )
      .addNode('model', async () => ({ messages: [{ role: 'assistant', content: reply }] }))
      .addEdge(START, 'model')
      .compile({ checkpointer })
    for (const turn of turns) {
      reply = turn[1]
      state = await graph.invoke(
        { messages: [{ role: 'user', content: turn[0] }] },
        { ...SYNC, configurable: { thread_id: 'chat' } },
      )
    }
    return state.messages
  },
})
