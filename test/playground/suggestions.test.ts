import { describe, expect, test } from 'vitest'
import { OPERATOR_NAMES } from '../../src/condition/operators.js'
import { suggestAt } from '../../src/playground/editor/suggestions.js'
import { findProblems, createScope } from '../../src/playground/editor/scope.js'
import { analyse } from '../../src/playground/model/analysis.js'
import { listNamesInScope } from '../../src/playground/model/settings.js'
import { nativeFilters } from '../../src/template/filters/native.js'

const fields = ['lead', 'a-b', 'no way', { name: 'answer', local: true }, { name: '__steps', hidden: true }]
const state = { lead: { name: 'Ada', 'not a name': 1 } }
const suggested = (before, options) => suggestAt(before, createScope({ fields, state, ...options }))?.options
const offered = (before, options) => suggested(before, options)?.map(({ insert }) => insert)

test.each([
  ['native', ['state.lead', 'state.a-b', 'state["no way"]', 'answer']],
  ['superstep', ['state.lead', 'state.answer']],
  ['neuron', ['lead', 'answer']],
  ['neuron-flat', ['lead', 'answer']],
])('braces offer the fields that %s can name, as it names them', (dialect, expected) => {
  expect(offered('Hi {{', { dialect })).toEqual(expected)
})

test('an offer replaces the prefix that was typed', () => {
  const { word, options } = suggestAt('Hi {{ state.le', createScope({ fields }))
  expect([word, options[0].lead]).toEqual([12, 6])
})

test("a dot offers the value's members", () => expect(offered('{{state.lead.')).toEqual(['name', '["not a name"]']))

test("a bar offers the dialect's filters, and the user's own", () => {
  expect(offered('{{lead | trim |')).toEqual(
    expect.arrayContaining(['upper', 'default("")', 'truncate()', 'pluck("")']),
  )
  expect(offered('{{state.lead | ', { dialect: 'superstep' })).toHaveLength(10)
  expect(offered('{{lead | ', { filters: { shout: (value) => value } })).toContain('shout')
})

test('a Studio file has no filters to offer', () => expect(offered('{{lead | ', { dialect: 'neuron' })).toBeUndefined())

describe('with a schema and no value', () => {
  const line = { type: 'object', properties: { price: { type: 'number' }, product: { $ref: '#/$defs/product' } } }
  const schema = {
    type: 'object',
    properties: { total: { type: 'number', description: 'In euros' }, lines: { type: 'array', items: line } },
    $defs: { product: { properties: { sku: { type: 'string' }, part: { $ref: '#/$defs/product' } } } },
  }
  const options = { fields: [{ name: 'order', schema }, 'i'], state: undefined }

  test.each([
    ['{{order.', ['total', 'lines']],
    ['{{order.lines.', ['0']],
    ['{{order.lines[0].', ['price', 'product']],
    ['{{order.lines[i].product.part.part.', ['sku', 'part']],
    ['{{order["', ['total', 'lines']],
    ['{{order[', ['"total"', '"lines"', 'state.order', 'state.i']],
    ['{{state["', ['order', 'i']],
    ['{{i | plus(', ['state.order', 'state.i']],
    ['{{i | plus(i | times(order.', ['total', 'lines']],
    ['{{i | if("a", ', ['state.order', 'state.i', 'true', 'false', 'null']],
    ['{{order.lines | sort("', ['price', 'product']],
    ['{{order.lines | reverse | pluck("product.', ['sku', 'part']],
    ['{{order.lines | pluck("product") | unique("', ['sku', 'part']],
    ['{{order.lines | chunk(2) | flatten | where("', ['price', 'product']],
    ['{{order.lines | each("{{', ['item', 'index', 'state.order', 'state.i']],
    ['{{order.lines | each("\\"{{index}}\\": {{item.', ['price', 'product']],
    ['{{order.lines | each("{{item.product}}") | each("{{item.', ['sku', 'part']],
    ['{{order.lines | chunk(2) | each("{{item | each(\\"{{item.', ['price', 'product']],
  ])('%s offers %j', (before, expected) => expect(offered(before, options)).toEqual(expected))

  test('the second argument of where offers the operators', () =>
    expect(offered('{{order.lines | where("price", "', options)).toEqual(OPERATOR_NAMES))

  test('in the template of an each, quotes are escaped', () =>
    expect(suggested('{{order.lines | each("{{item | def', options)).toContainEqual(
      expect.objectContaining({ insert: 'default(\\"\\")', back: 3 }),
    ))

  test("a member's help is its type and its description", () =>
    expect(suggested('{{order.', options)[0].help).toBe('number: In euros'))

  test("the filters for the value's type come first", () => {
    const labels = suggested('{{order.total | ', options).map(({ label }) => label)
    expect(labels.indexOf('round')).toBeLessThan(labels.indexOf('first'))
    expect(labels.toSorted()).toEqual([...nativeFilters.keys()].sort())
  })
})

describe('in a workflow, members come from the schemas of what is written to a field', () => {
  const schema = { properties: { tasks: { type: 'array', items: { properties: { title: { type: 'string' } } } } } }
  const workflow = {
    stepfold: 1,
    state: {
      plan: {},
      tasks: {},
      done: {},
      log: { type: 'list', reducer: 'append' },
      user: { schema: { properties: { age: {} } } },
    },
    nodes: [
      {
        id: 'plan',
        type: 'llm',
        prompt: 'Plan',
        schema,
        output_key: 'plan',
        set: { tasks: '{{answer.tasks}}', log: '{{answer}}' },
        next: 'each',
      },
      {
        id: 'each',
        type: 'map',
        over: 'tasks',
        workflow: { nodes: [{ id: 'do', type: 'llm', prompt: 'Do' }] },
        result: { task: '{{item}}' },
        output_key: 'done',
      },
    ],
  }
  const { outline } = analyse({ name: 'a.json', text: JSON.stringify(workflow), children: [] })

  test.each([
    ['each', 'input', '{{user.', ['age']],
    ['each', 'input', '{{plan.', ['tasks']],
    ['each', 'input', '{{tasks.0.', ['title']],
    ['each', 'input', '{{log.0.', ['tasks']],
    ['each', 'input', '{{item.', ['title']],
    ['each', 'input', '{{done.0.task.', ['title']],
    ['plan', 'set', '{{answer.', ['tasks']],
    ['each/do', 'prompt', '{{item.', ['title']],
  ])('%s, %s: %s offers %j', (name, setting, before, expected) => {
    const names = listNamesInScope({ outline, node: outline.nodes.get(name) }, [setting], 'native')
    expect(offered(before, { ...names, state: undefined })).toEqual(expected)
  })
})

test('a missing field is found in an argument and in the template of an each', () => {
  const scope = createScope({ fields: ['rows'] })
  const [part] = scope.language.parse('{{rows[i] | each("{{item | plus(n)}}")}}')
  expect(findProblems(part, scope).map(({ message }) => /"(\w+)"/.exec(message)[1])).toEqual(['i', 'n'])
})

test.each([
  '{{lead | plus(1',
  '{{lead | plus(1.',
  'a | b',
  '{{lead}} |',
  '{{lead}} x',
  '\\{{',
  '{{lead | default("|',
  '{{"a": ',
])('%j offers nothing', (before) => {
  expect(offered(before)).toBeUndefined()
})

test('a missing field is a problem only in a closed state', () => {
  const problems = (options) => {
    const scope = createScope(options)
    return scope.language
      .parse('{{laed | uper}} {{__steps}}')
      .flatMap((part) => findProblems(part, scope).map(({ message }) => message))
  }
  const filter = 'Unknown filter "uper". Did you mean "upper"?'
  expect(problems({ fields })).toEqual(['The state has no field "laed". Did you mean "lead"?', filter])
  expect([problems({ fields, open: true }), problems({})]).toEqual([[filter], [filter]])
})
