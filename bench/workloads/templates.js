// The templates that are timed, each also written by hand as the limit, and the states that rotate through them.

/** stepfold's filters as a user of another engine would write them: they count no code points and check no types. */
export const PLAIN_FILTERS = {
  upper: (value) => String(value).toUpperCase(),
  lower: (value) => String(value).toLowerCase(),
  trim: (value) => String(value).trim(),
  json: (value) => JSON.stringify(value),
  length: (value) => value.length,
  first: (value) => value[0],
  default: (value, fallback) => (value === undefined || value === null || value === '' ? fallback : value),
  join: (value, separator) => value.join(separator),
  truncate: (value, most) => (value.length <= most ? value : `${value.slice(0, most - 1)}…`),
  plus: (value, addend) => value + addend,
  times: (value, factor) => value * factor,
}

const words = (seed, count) =>
  Array.from(
    { length: count },
    (_, at) => ['order', 'refund', 'late', 'parcel', 'please', 'invoice', 'today'][(seed + at * at) % 7],
  ).join(' ')

// Parsed from text, as real states are, so that their strings are flat.
export const STATES = Array.from({ length: 64 }, (_, n) =>
  JSON.parse(
    JSON.stringify({
      input: `  ${words(n, 20)} `,
      user: { name: `Customer ${n}`, tier: n % 2 ? 'Gold' : 'Silver', locale: 'en-GB', address: { city: `City ${n}` } },
      order: { id: 1000 + n, status: 'shipped', total: 19.5 + n, carrier: 'Post' },
      tags: ['billing', 'urgent', `t${n}`],
      note: n % 2 ? '' : 'call back',
      summary: words(n + 1, 30),
      agent: { name: 'Support', tone: 'warm' },
      lines: Array.from({ length: 50 }, (_, at) => ({
        sku: `K-${n}-${at}`,
        price: at + 0.25,
        qty: 1 + ((n + at) % 4),
        gift: (n + at) % 3 === 0,
      })),
      record: Array.from({ length: 48 }, (_, at) => ({
        id: at,
        sku: `K-${n}-${at}`,
        title: words(at, 8),
        price: at + 0.99,
        stock: at % 2 === 0,
      })),
    }),
  ),
)

const P =
  'Follow the policy, be brief, and never promise what the record does not show. When in doubt, ask one clear question. '
const { upper, lower, trim, length, first, json, join, truncate, default: orElse } = PLAIN_FILTERS

const PROMPT_PATHS =
  'agent.name agent.tone user.name user.tier user.locale user.address.city order.id order.status order.total order.carrier summary input'.split(
    ' ',
  )

export const WORKLOADS = {
  short: {
    source: 'Hello {{state.user.name}}, your order is {{state.order.status}}.',
    literal: (s) => `Hello ${s.user.name}, your order is ${s.order.status}.`,
  },
  prompt: {
    source: PROMPT_PATHS.map((path) => `${P}{{state.${path}}}`).join('') + P,
    literal: (s) =>
      `${P}${s.agent.name}${P}${s.agent.tone}${P}${s.user.name}${P}${s.user.tier}${P}${s.user.locale}${P}${s.user.address.city}${P}${s.order.id}${P}${s.order.status}${P}${s.order.total}${P}${s.order.carrier}${P}${s.summary}${P}${s.input}${P}`,
  },
  filters: {
    source:
      '{{state.user.name | upper}} ({{state.user.tier | lower}}) says {{state.input | trim}}. Tags: {{state.tags | join(", ")}} ({{state.tags | length}}, {{state.tags | first}}). Note: {{state.note | default("none")}}. So far: {{state.summary | truncate(40)}}',
    literal: (s) =>
      `${upper(s.user.name)} (${lower(s.user.tier)}) says ${trim(s.input)}. Tags: ${join(s.tags, ', ')} (${length(s.tags)}, ${first(s.tags)}). Note: ${orElse(s.note, 'none')}. So far: ${truncate(s.summary, 40)}`,
  },
  json: { source: 'Record: {{state.record | json}}', literal: (s) => `Record: ${json(s.record)}` },
  each: {
    source: String.raw`Order:
{{lines | each("{{index | plus(1)}}. {{item.sku}}: {{item.price | times(item.qty)}}{{item.gift | if(\" (gift)\")}}\n") | join("")}}`,
    literal: (s) =>
      s.lines.reduce(
        (text, { sku, price, qty, gift }, index) =>
          `${text}${index + 1}. ${sku}: ${price * qty}${gift ? ' (gift)' : ''}\n`,
        'Order:\n',
      ),
  },
}
