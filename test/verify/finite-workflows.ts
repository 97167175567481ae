// Workflows whose input and answers can each be one of a few values, and a search through all their runs.
import fc from 'fast-check'
import { orThrow, resume, start } from '../../src/api/index.js'

const SCALARS = [
  0,
  1,
  2,
  0.1,
  0.2,
  0.30000000000000004,
  -1,
  100,
  '1',
  '1.0',
  '',
  'a',
  'A',
  'true',
  true,
  false,
  null,
  '2024-01-01',
  '2024-01-01T00:00Z',
]
const CONTAINERS = [[], [1], [1, 2], ['a', '1'], {}, { k: 1 }, { k: 'a', n: [2] }]
export const value = fc.oneof({ arbitrary: fc.constantFrom(...SCALARS), weight: 4 }, fc.constantFrom(...CONTAINERS))

const OPERATORS = 'empty not_empty equals not_equals contains gt gte lt lte is_true is_false is_null is_not_null'.split(
  ' ',
)
const FILTERS = [
  '',
  '',
  '',
  '',
  '.k',
  '.0',
  ' | length',
  ' | default(1)',
  ' | plus(0.2)',
  ' | times(y)',
  ' | upper',
  ' | number',
  ' | last',
  ' | sum',
  ' | if(y, 2)',
]

/** The verifier splits an `enum` into cases, and leaves an `anyOf` to the solver. Both are tried. */
const domain = fc.record({
  values: fc.uniqueArray(value, { minLength: 1, maxLength: 3, selector: JSON.stringify }),
  asEnum: fc.boolean(),
})
const schemaOf = ({ values, asEnum }) => (asEnum ? { enum: values } : { anyOf: values.map((one) => ({ const: one })) })

const field = fc.constantFrom('x', 'y', 'v', 'n', 'log')
const path = fc.tuple(field, fc.constantFrom(...FILTERS)).map((parts) => parts.join(''))
const reference = path.map((inside) => `{{${inside}}}`)
const rule = fc.record({
  state_key: path,
  operator: fc.constantFrom(...OPERATORS),
  value: fc.oneof(value, value, reference),
  strict: fc.boolean(),
})

/** How far ahead an edge leads. Past the last node, it ends the branch. */
const ahead = fc.oneof({ arbitrary: fc.tuple(fc.integer({ min: 1, max: 2 })), weight: 5 }, fc.constant([1, 2]))
const target = fc.constantFrom('v', 'n', 'log')

const invariant = fc.oneof(
  fc.record({ before: fc.nat(), test: rule }),
  fc.record({ before: fc.nat(), test: fc.record({ rules: fc.tuple(rule, rule), logic: fc.constant('any') }) }),
  fc.record({ before: fc.nat(), test: fc.record({ max_visits: fc.nat(2) }) }),
  fc.record({ test: rule.map((test) => ({ ...test, at_end: true })) }),
  fc.record({ test: fc.record({ rules: fc.tuple(rule, rule), logic: fc.constant('any') }) }),
)

const createPlan = (ahead, minLength) =>
  fc.letrec((tie) => {
    const common = { next: ahead, other: ahead, key: target }
    const node = (type, more = {}) => fc.record({ type: fc.constant(type), ...common, ...more })
    const simple = [
      node('set_state', {
        value: fc.oneof(
          value,
          reference,
          reference.map((one) => `${one}0`),
        ),
      }),
      node('condition', { rule }),
      node('switch', { rule, second: rule }),
      node('loop', { rule, back: fc.nat(2), passes: fc.integer({ min: 1, max: 3 }) }),
      node('tool', { domain, catches: fc.boolean(), retries: fc.boolean() }),
      node('decide'),
    ]
    const body = (nodes, minLength, maxLength) =>
      fc.record({
        nodes: fc.array(fc.oneof(...nodes), { minLength, maxLength, size: 'max' }),
        invariants: fc.array(invariant, { minLength: 1, maxLength: 3 }),
      })
    const calls = ['call', 'map'].map((type) => node(type, { child: tie('child'), catches: fc.boolean() }))
    return {
      child: body(simple, 1, 2),
      plan: fc.record({ body: body([...simple, ...simple, ...calls], minLength, minLength + 5), x: domain, y: domain }),
    }
  }).plan

function writeNode(node, at, count, prefix, answers) {
  const id = `n${at}`
  const to = (steps) => steps.flatMap((step) => (at + step < count ? [`n${at + step}`] : []))
  const [next, other] = [to(node.next), to(node.other)]
  const shared = { id, type: node.type }
  const effect = { ...shared, next, output_key: node.key, ...(node.catches && { on_error: other }) }
  switch (node.type) {
    case 'set_state':
      return { ...shared, key: node.key, value: node.value, next }
    case 'condition':
      return { ...shared, ...node.rule, next: { true: next, false: other } }
    case 'switch':
      return {
        ...shared,
        cases: [
          { id: 'a', ...node.rule },
          { id: 'b', ...node.second },
        ],
        next: { a: next, b: other },
      }
    case 'loop':
      return {
        ...shared,
        ...node.rule,
        max_steps: node.passes,
        next: { continue: `n${Math.max(at - node.back, 0)}`, exit: next, exhausted: other },
      }
    case 'tool':
      answers[prefix + id] = node.domain.values
      return { ...effect, name: id, schema: schemaOf(node.domain), retry: node.retries && { attempts: 2 } }
    case 'decide':
      answers[prefix + id] = ['a', 'b']
      return { ...shared, choices: ['a', 'b'], output_key: 'v', next: { a: next, b: other } }
    default: {
      const workflow = writeDocument(node.child, `${id}/`, answers, { x: {}, y: {} })
      const over =
        node.type === 'map' ? { over: 'y', input: { x: '{{item}}', y: 1 } } : { input: { x: '{{v}}', y: '{{y}}' } }
      return { ...effect, workflow, ...over, result: '{{v}}' }
    }
  }
}

function writeDocument({ nodes, invariants }, prefix, answers, given) {
  const own = { private: true }
  return {
    state: {
      ...given,
      v: { ...own, default: 1 },
      n: { ...own, type: 'number', reducer: 'add', default: 0 },
      log: { ...own, type: 'list', reducer: 'append' },
    },
    invariants: invariants.map(({ before, test }, at) => ({
      id: `${prefix}rule${at}`,
      ...(before !== undefined && { before: `n${before % nodes.length}` }),
      ...test,
    })),
    nodes: nodes.map((node, at) => writeNode(node, at, nodes.length, prefix, answers)),
  }
}

/** A document, all the inputs that it can tell apart, and each node's answers. */
function writeWorkflow({ body, x, y }) {
  const answers = {}
  const given = { x: { schema: schemaOf(x) }, y: { schema: schemaOf(y) } }
  const document = { stepfold: 1, inputs: ['y'], limits: { max_steps: 40 }, ...writeDocument(body, '', answers, given) }
  const inputs = y.values.flatMap((ofY) => [{ y: ofY }, ...x.values.map((ofX) => ({ x: ofX, y: ofY }))])
  return { document, inputs, answers }
}

export const finiteWorkflow = createPlan(ahead, 1).map(writeWorkflow)
export const parallelWorkflow = createPlan(fc.subarray([1, 2, 3, 4], { minLength: 1 }), 4).map(writeWorkflow)

/** The ids of the invariants that some run breaks, with requests answered in any order. Undefined if there are too many runs. */
export function findBrokenByForce(program, { inputs, answers }, mostRuns = 1500) {
  const broken = new Set()
  const runs = new Map()
  const add = (run) => runs.set(JSON.stringify(run), run)
  for (const input of inputs) add(orThrow(start(program, input)))
  for (const run of runs.values()) {
    if (runs.size > mostRuns) return undefined
    if (run.fault?.code === 'INVARIANT_BROKEN')
      for (const [, id] of run.fault.message.matchAll(/"([\w/]*rule\d)"/g)) broken.add(id)
    for (const { id, node, kind } of run.pending) {
      const options = kind === 'timer' ? [{ ok: null }] : [...answers[node].map((ok) => ({ ok })), { fail: 'No.' }]
      for (const answer of options) add(orThrow(resume(program, run, { [id]: answer })))
    }
  }
  return broken
}
