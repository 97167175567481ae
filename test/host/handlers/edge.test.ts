// The built package, bundled for a runtime that has nothing of Node, and run inside one.
import { fileURLToPath } from 'node:url'
import { EdgeRuntime } from 'edge-runtime'
import { build } from 'esbuild'
import { expect, test } from 'vitest'
import { json, modelServer, webServer } from './servers.js'

const contents = `
  import { workflow } from 'stepfold'
  import { aiHandlers, toChatResponse } from 'stepfold/ai'
  import { memoryStore, streamRun } from 'stepfold/edge'
  import { httpHandler } from 'stepfold/http'
  import { toolHandler } from 'stepfold/tool'
  import { tracing } from 'stepfold/tracing'
  import { z } from 'zod'

  globalThis.answer = (baseURL, shop) => {
    const flow = workflow({ order: z.object({ total: z.number() }), total: z.number(), price: z.string() })
      .http('find', { url: shop, output_key: 'order', next: 'tax' })
      .function('tax', { writes: ['total'], run: async ({ order }) => ({ total: order.total * 2 }), next: 'show' })
      .tool('show', { name: 'euros', arguments: '{{total}}', output_key: 'price', next: 'say' })
      .llm('say', { prompt: 'Ask for {{price}}', output_key: 'reply' })
      .build()
    const handlers = {
      ...aiHandlers({ model: 'small', endpoint: { baseURL, apiKey: 'open-sesame' } }),
      http: httpHandler({ allow: [shop] }),
      tool: toolHandler({ euros: (total) => '€' + total }),
    }
    return toChatResponse(streamRun(flow, {}, { handlers, store: memoryStore(), observers: [tracing()] })).text()
  }`

test('a run with a model, HTTP, a tool and a function streams inside edge-runtime', { timeout: 120_000 }, async () => {
  const resolveDir = fileURLToPath(new URL('../../..', import.meta.url))
  // For a browser, esbuild refuses every module of Node.
  const bundle = await build({
    stdin: { contents, resolveDir },
    bundle: true,
    write: false,
    platform: 'browser',
    conditions: ['edge-light'],
    logLevel: 'silent',
  })
  const { baseURL, bodies } = await modelServer('Pay up.')
  const shop = await webServer((_, response) => json(response, { total: 21 }))
  const runtime = new EdgeRuntime({ initialCode: bundle.outputFiles[0].text })
  expect(runtime.evaluate('[typeof process, typeof Buffer, typeof require].join()')).toBe(
    'undefined,undefined,undefined',
  )
  const streamed = await runtime.evaluate(`answer(${JSON.stringify(baseURL)}, ${JSON.stringify(shop.url)})`)
  expect(streamed).toMatch(/"delta":"Pay"[^]*"delta":" up\."[^]*"finish"/)
  expect(bodies[0].messages).toEqual([{ role: 'user', content: 'Ask for €42' }])
})
