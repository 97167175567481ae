// Runs a case's workflow on LangGraph, and reads the answer of CASE-7 from its checkpoints.
import { setMaxListeners } from 'node:events'
import { setImmediate as turn } from 'node:timers/promises'
import { Command, MemorySaver } from '@langchain/langgraph'
import { InMemoryCache } from '@langchain/langgraph-checkpoint'
import { VISITS } from './channels.js'
import { codeOf, Declined, LIMITS, throwFirst } from './faults.js'
import { compileGraph } from './graph.js'
import { hostOf } from './host.js'
import { pickKeys } from './internals.js'

// All the tasks of a step listen to one abort signal.
setMaxListeners(Infinity)

const THREAD = 'case'
const MOST_DEPTH = 32
/** In place of stepfold's million, which LangGraph would take many minutes to reach in a cycle that it never leaves. */
const MOST_STEPS = 4000

function worldOf({ workflow: { limits = {} }, workflows = {}, answers = {} }) {
  if (Object.keys(limits).some((key) => key !== 'max_steps')) throw new Declined(LIMITS)
  const world = {
    host: hostOf(answers),
    checkpointer: new MemorySaver(),
    cache: new InMemoryCache(),
    maxSteps: limits.max_steps ?? MOST_STEPS,
    compile(workflow, input, frame) {
      if (frame.depth > MOST_DEPTH) throw new Declined(LIMITS)
      return compileGraph(typeof workflow === 'string' ? workflows[workflow] : workflow, input, frame, world)
    },
  }
  return world
}

/** All that LangGraph does here is in memory, so it has gone as far as it can once no retry's timer is left. */
async function idle() {
  do await turn()
  while (process.getActiveResourcesInfo().includes('Timeout'))
}

/** Plays rounds until the run ends, or no request gets an answer. */
async function drive(graph, input, config, host) {
  let ended
  function invoke(value) {
    ended = undefined
    graph
      .invoke(value, config)
      .catch(throwFirst)
      .then(
        (values) => (ended = { interrupts: values?.__interrupt__ ?? [] }),
        (error) => (ended = { error }),
      )
  }
  for (invoke(input); ;) {
    await idle()
    if (ended?.error) return { status: 'failed', error: codeOf(ended.error) }
    if (ended?.interrupts.length === 0) return { status: 'done' }
    if (ended) host.keepPauses(ended.interrupts)
    host.show()
    const resume = ended ? host.answerPauses() : {}
    if (Object.keys(resume).length > 0) invoke(new Command({ resume }))
    else if (ended || !host.answerCalls()) return { status: 'waiting', waiting: host.waiting() }
  }
}

const latest = (checkpointer, checkpoint_ns) =>
  checkpointer.getTuple({ configurable: { thread_id: THREAD, checkpoint_ns } })

/** Each subgraph's run has checkpoints of its own. */
async function visitsIn(checkpointer) {
  const visits = new Map()
  for (const namespace of Object.keys(checkpointer.storage[THREAD] ?? {})) {
    const { checkpoint } = await latest(checkpointer, namespace)
    for (const [name, count] of Object.entries(checkpoint.channel_values[VISITS] ?? {}))
      visits.set(name, (visits.get(name) ?? 0) + count)
  }
  return Object.fromEntries(visits)
}

/** The checkpoint is named, or `getState` would add the writes of a step that has not ended. */
async function committed({ graph, channels }, checkpointer) {
  const saved = await latest(checkpointer, '')
  if (!saved || saved.metadata.step < 0) return {}
  const state = channels.read((await graph.getState(saved.config)).values)
  return { state: pickKeys(state, (key) => key === '__loop_iterations' || !key.startsWith('__')) }
}

export async function runCase(given) {
  const world = worldOf(given)
  const { host, checkpointer } = world
  let root
  try {
    root = world.compile(given.workflow, given.input, { prefix: '', place: [], depth: 0, given: [] })
  } catch (error) {
    return { status: 'failed', error: codeOf(error) }
  }
  const config = { configurable: { thread_id: THREAD }, recursionLimit: world.maxSteps }
  return {
    ...(await drive(root.graph, root.channels.input(given.input), config, host)),
    ...(await committed(root, checkpointer)),
    visits: await visitsIn(checkpointer),
    requests: host.requests(),
  }
}
