import { aiHandlers } from '../../../../src/host/handlers/ai.js'
import { startRun } from '../../../../src/host/index.js'
import { call } from '../call.js'
import { modelServer } from '../servers.js'

/** Model handlers in front of a local server that gives these replies. */
export async function models(replies, settings = {}) {
  const server = await modelServer(...replies)
  const endpoint = { baseURL: server.baseURL, apiKey: 'open-sesame', ...settings.endpoint }
  const handlers = aiHandlers({ model: 'small', ...settings, endpoint })
  const ask = (kind, payload, options) => call(handlers[kind], { prompt: 'Hi', ...payload }, options)
  async function run(node) {
    const document = { stepfold: 1, nodes: [{ id: 'a', prompt: 'Hi', output_key: 'out', ...node }] }
    return (await startRun(document, {}, { handlers })).run
  }
  return { ...server, handlers, ask, run }
}

/** A model of some other provider, which gives these contents in turn and keeps what it is asked. */
export function otherModel(...contents) {
  const calls = []
  const doGenerate = async (options) => {
    const content = contents[Math.min(calls.push(options), contents.length) - 1]
    const unified = content.some(({ type }) => type === 'tool-call') ? 'tool-calls' : 'stop'
    return { content, finishReason: { unified }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] }
  }
  return {
    specificationVersion: 'v3',
    provider: 'anthropic.messages',
    modelId: 'm',
    supportedUrls: {},
    doGenerate,
    calls,
  }
}
