// The real engines, installed in bench/, must give stepfold's text for each template but those listed against them.
import { deepStrictEqual } from 'node:assert'
import { fileURLToPath } from 'node:url'
import { importSource } from '../../bench/import-source.js'

const { findPeers, lineUp } = await importSource('bench/compare.ts', 'bench/peers.ts')
const { peers, missing } = findPeers(fileURLToPath(new URL('../../bench', import.meta.url)))
deepStrictEqual(missing, [])

const state = {
  a: '<b>&',
  n: 2,
  none: null,
  o: { 'x y': 1 },
  l: [
    { v: 1, t: ['p', 'q'] },
    { v: 0, t: [] },
  ],
}

const TEMPLATES = [
  ['Hi {{a}}, {{l.0.v}}'],
  ['{{l | each("- {{item.v}} {{a}}\\n") | join("")}}'],
  ['{"n": {{n}}} \'\\ `${n}`'],
  ['<% throw 1 %> {% if %} {# #} \\{{a}} {{{n}}}', 'Mustache'],
  ['{{o}} {{l}} {{none}} {{gone.x}}', 'Mustache'],
  ['{{o["x y"]}} {{l[-1].v}} {{l[l.0.v].v}}', 'Mustache'],
  ['{{a | upper | slice(1, n)}} {{n | times(n) | round}}', 'Mustache'],
  [
    '{{l | each("{{index}}{{item.t | each(\\"{{item}}\\") | join(\\"+\\")}}{{item.t | if(a, \\"no\\")}}") | join(", ")}}',
    'Mustache',
  ],
  ['{{n | plus(l | length)}}', 'LiquidJS', 'Mustache'],
]

for (const [source, ...unable] of TEMPLATES) {
  const { skipped } = lineUp({ source, states: [state] }, peers).right
  deepStrictEqual(
    skipped.map(({ name }) => name),
    unable,
    `${source}: ${JSON.stringify(skipped)}`,
  )
}
console.log(`${peers.length} engines agree on ${TEMPLATES.length} templates.`)
