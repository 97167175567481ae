// Templates, beside the other engines and beside a hand-written function, which is the limit.
import '../langgraph/offline.js'
import { fileURLToPath } from 'node:url'
import { PromptTemplate, renderTemplate } from '@langchain/core/prompts'
import { importSource } from '../import-source.js'
import { expectEqual, ratioOf } from '../measure.js'
import { PLAIN_FILTERS, STATES, WORKLOADS } from '../workloads/templates.js'

const { findPeers, lineUp, MUSTACHE, timeCold, timeWarm } = await importSource(
  'bench/compare.ts',
  'bench/peers.ts',
  'bench/syntaxes.ts',
)

// `PromptTemplate.format` is asynchronous and calls `renderTemplate`, so calling that directly favours LangChain.
const langChain = {
  name: 'LangChain',
  syntax: MUSTACHE,
  open: () => (text) => {
    const options = { template: text, templateFormat: 'mustache', inputVariables: [], validateTemplate: false }
    const { template } = new PromptTemplate(options)
    return (state) => renderTemplate(template, 'mustache', state)
  },
}

const PEERS = [...findPeers(fileURLToPath(new URL('..', import.meta.url))).peers, langChain]
const WITHOUT_FILTERS = ['Mustache', 'LangChain']

function listTargets(warm, cold) {
  const three = ['short', 'prompt', 'filters']
  const overBlocks = Math.min(ratioOf(warm.each, 'Handlebars'), ratioOf(warm.each, 'LiquidJS'))
  return [
    {
      work: 'warm prompt: speed over Handlebars',
      value: ratioOf(warm.prompt, 'Handlebars'),
      atLeast: 2.5,
      everyRun: true,
    },
    ...three.map((work) => ({
      work: `warm ${work}, codegen: time over Eta's`,
      value: ratioOf(warm[work], 'stepfold, codegen', 'Eta'),
      atMost: 1.05,
    })),
    { work: 'warm each: speed over the quicker of Handlebars and LiquidJS', value: overBlocks, atLeast: 2 },
    ...three.map((work) => ({
      work: `cold ${work}: speed over Handlebars`,
      value: ratioOf(cold[work], 'Handlebars'),
      atLeast: 40,
    })),
  ]
}

export async function interpolation() {
  const [warm, cold] = [{}, {}]
  for (const [work, { source, literal }] of Object.entries(WORKLOADS)) {
    const { entrants, skipped } = lineUp({ source, states: STATES, plainFilters: PLAIN_FILTERS }, PEERS).right
    for (const { name, reason } of skipped)
      if (!WITHOUT_FILTERS.includes(name)) throw new Error(`${name} has no ${work}: ${reason}.`)
    expectEqual('The literal', STATES.map(literal), STATES.map(entrants[0].compile(source)))
    warm[work] = await timeWarm([{ name: 'literal', compile: () => literal }, ...entrants], STATES)
    cold[work] = await timeCold(entrants, STATES)
  }
  return { tables: { 'warm render, µs': warm, 'cold: parse and render, µs': cold }, targets: listTargets(warm, cold) }
}
