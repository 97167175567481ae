// The time and memory that `verify` takes. Run `npm run build`, then
// `node bench/verify.js`. It exits with 1 if a target is missed. The first time includes loading the solver.
import { deepStrictEqual } from 'node:assert'
import { load, orThrow } from '../dist/api/index.js'
import { verify } from '../dist/verify/index.js'
import { own, rule, scored, set, when } from './workloads/conditions.js'
import { times } from './workloads/graphs.js'

const tool = (id, more) => ({ id, type: 'tool', name: id, set: {}, ...more })
const stop = (id) => ({ id, type: 'stop', reply: id })
const amount = (maximum) => ({ type: 'number', minimum: 0, maximum })
const objectOf = (properties) => ({ type: 'object', required: Object.keys(properties), properties })

/** A support desk: triage, look-ups in parallel, a loop of drafts, an approval with a deadline, a refund and a map. */
function supportDesk(threshold) {
  const model = (id, schema, values, next) => ({ id, type: 'llm', prompt: '{{message}}', schema, set: values, next })
  const order = objectOf({ price: amount(5000), qty: { type: 'integer', minimum: 1, maximum: 100 } })
  const notify = {
    invariants: [{ id: 'mails-subscribers-only', before: 'send', ...rule('item.subscribed', 'is_true') }],
    nodes: [
      when('wants', rule('item.subscribed', 'is_true'), 'send', []),
      { id: 'send', type: 'email', to: '{{item.email}}' },
    ],
  }
  const nodes = [
    {
      id: 'triage',
      type: 'decide',
      choices: ['refund', 'question', 'spam'],
      on_error: 'handover',
      next: { refund: 'look', question: 'search', spam: 'ignore' },
    },
    { id: 'search', type: 'retrieve', query: '{{message}}', output_key: 'found', next: 'draft' },
    model('draft', { type: 'string' }, { text: '{{answer}}', calls: 1 }, 'grade'),
    model('grade', amount(10), { score: '{{answer}}', calls: 1 }, 'good'),
    {
      id: 'good',
      type: 'loop',
      ...rule('score', 'gte', 8),
      max_steps: 5,
      next: { continue: 'draft', exit: 'answer', exhausted: 'handover' },
    },
    stop('answer'),
    { id: 'look', type: 'join', next: ['order', 'customer', 'fraud'] },
    tool('order', { schema: order, output_key: 'order', retry: true, next: 'price' }),
    set('price', { amount: '{{order.price | times(order.qty) | round(2)}}' }, 'meet'),
    tool('customer', { output_key: 'customer', cache_ttl: 60, next: 'meet' }),
    tool('fraud', { schema: amount(1), output_key: 'risk', on_error: 'assume', next: 'meet' }),
    set('assume', { risk: 1 }, 'meet'),
    { id: 'meet', type: 'join', next: 'risky' },
    when('risky', rule('risk', 'gt', 0.8), 'handover', 'recent'),
    when('recent', rule('customer.ordered', 'gte', '2024-01-01'), 'tier', 'decline'),
    {
      id: 'tier',
      type: 'switch',
      cases: [{ id: 'gold', ...rule('customer.tier | lower', 'equals', 'gold') }],
      next: { gold: 'thank', default: 'large' },
    },
    set('thank', { text: 'Dear {{customer.name}}' }, 'large'),
    when('large', rule('amount', 'gt', threshold), 'ask', 'refund'),
    {
      id: 'ask',
      type: 'human',
      schema: { type: 'boolean' },
      output_key: 'approved',
      timeout: 3600,
      on_error: 'handover',
      next: 'allowed',
    },
    when('allowed', rule('approved', 'is_true'), 'refund', 'decline'),
    tool('refund', { retry: true, on_error: 'handover', next: ['record', 'notify'] }),
    tool('record', { next: 'refunded' }),
    {
      id: 'notify',
      type: 'map',
      over: 'customer.contacts',
      workflow: notify,
      set: {},
      on_error: 'refunded',
      next: 'refunded',
    },
    stop('refunded'),
    model('decline', { type: 'string' }, { text: '{{answer}}', calls: 1 }, 'declined'),
    stop('declined'),
    tool('handover', { next: 'queued' }),
    { id: 'queued', type: 'delay', seconds: 1, next: 'waiting' },
    stop('waiting'),
    stop('ignore'),
  ]
  const fields = ['found', 'text', 'score', 'order', 'customer', 'risk', 'amount', 'approved']
  return {
    state: {
      message: { type: 'string' },
      calls: own({ type: 'integer', reducer: 'add', default: 0 }),
      ...Object.fromEntries(fields.map((key) => [key, own()])),
    },
    invariants: [
      {
        id: 'approved',
        before: 'refund',
        logic: 'any',
        rules: [rule('amount', 'lte', 100), rule('approved', 'is_true')],
      },
      { id: 'not-risky', before: 'refund', ...rule('risk', 'lte', 0.8) },
      { id: 'once', before: 'refund', max_visits: 1 },
      { id: 'budget', ...rule('calls', 'lte', 12) },
      { id: 'replies', at_end: true, state_key: 'reply' },
    ],
    nodes,
  }
}

const scoreUpTo = (most) => atEnd(`at-most-${most}`, 'score', 'lte', most)
const atEnd = (id, ...test) => ({ id, at_end: true, ...rule(...test) })
const loaded = (document) => orThrow(load({ stepfold: 1, ...document }))

/** Other shapes of 100 conditions, each with a rule that holds and one that is broken. */
const ROWS = Object.entries({
  'with weights': [{ write: (at) => at + 1 }, scoreUpTo(5050), atEnd('odd', 'score', 'not_equals', 1234)],
  'with fractions': [
    { field: { type: 'number', reducer: 'add', default: 0 }, write: (at) => (at + 1) / 100 },
    scoreUpTo(60),
    scoreUpTo(40),
  ],
  'that read the score': [{ test: (at) => rule('score', 'lt', `{{form.f${at}}}`) }, scoreUpTo(100), scoreUpTo(70)],
  'that fill a list': [
    { field: { type: 'list', reducer: 'append', default: [] }, write: (at) => `reason ${at}` },
    atEnd('all', 'score | length', 'lte', 100),
    atEnd('most', 'score | length', 'lte', 60),
  ],
}).map(([name, [changes, ...invariants]]) => [
  `100 conditions ${name}`,
  60,
  scored(100, invariants, changes),
  ['holds', 'broken'],
])

const inParallel = (count) => ({
  ...scored(0, [scoreUpTo(count), scoreUpTo(count - 1)]),
  start: times(count, (at) => `c${at}`),
  nodes: [
    ...times(count, (at) => [
      when(`c${at}`, rule(`form.f${at}`, 'gt', at), `y${at}`, 'meet'),
      set(`y${at}`, { score: 1 }, 'meet'),
    ]),
    stop('meet'),
  ],
})

const WORKLOADS = [
  ['30 nodes, all rules kept', 10, supportDesk(100), times(6, () => 'holds')],
  ['30 nodes, a wrong threshold', 10, supportDesk(1000), ['broken', ...times(5, () => 'holds')]],
  [
    '100 conditions in a row',
    60,
    scored(100, [scoreUpTo(100), scoreUpTo(99), scoreUpTo(50)]),
    ['holds', 'broken', 'broken'],
  ],
  ...ROWS,
  ['100 conditions in parallel', 60, inParallel(100), ['holds', 'broken']],
]

function report(name, found, target, unit) {
  if (found > target) process.exitCode = 1
  console.log(
    `${name.padEnd(44)}${found.toFixed(1).padStart(7)} ${unit.padEnd(4)} target ${target}${found > target ? ', missed' : ''}`,
  )
}

for (const [name, target, document, verdicts] of WORKLOADS) {
  const began = performance.now()
  const { invariants } = await verify(loaded(document))
  deepStrictEqual(
    invariants.map(({ verdict, reason }) => reason ?? verdict),
    verdicts,
  )
  report(`verify: ${name}`, (performance.now() - began) / 1000, target, 's')
}
report('verify: peak memory', process.resourceUsage().maxRSS / 1024, 1024, 'MiB')
