// What a turn costs late in a long chat, when the run is resumed from its journal for each.
import { resumeRun, startRun } from '../../dist/host/index.js'
import { summary } from '../measure.js'
import { chatWorkflow } from '../workloads/chat.js'

const workflow = chatWorkflow({ messages: { type: 'list' } }, '{{messages}}')
const llm = () => 'Hello.'

/** Chats with a bounded state, one of each length, take their next 48 turns alternately. Gives each one's median ms. */
export async function timeTurnsAfter(lengths, openStore) {
  const chats = []
  for (const turns of lengths) {
    const stop = new AbortController()
    let turn = 0
    const human = () => (++turn < turns ? 'Hi.' : stop.abort())
    const options = { store: openStore(`${turns}`), handlers: { llm, human }, signal: stop.signal }
    chats.push({ id: `${turns}`, run: (await startRun(workflow, {}, options)).run, samples: [] })
  }
  for (let round = 0; round < 48; round++)
    for (const chat of chats) {
      const options = { handlers: { llm }, answers: { [chat.run.pending[0].id]: { ok: 'Hi.' } } }
      const began = performance.now()
      chat.run = (await resumeRun(openStore(chat.id), options)).run
      chat.samples.push(performance.now() - began)
    }
  return chats.map(({ samples }) => summary(samples).median)
}
