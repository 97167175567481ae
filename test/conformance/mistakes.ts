// Runtimes with one plausible mistake each. Most are this interpreter, shown a case that is rewritten to the same effect.
import { answerCase } from '../../src/conformance/index.js'

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value)

/** `change` gives what replaces an object, or nothing. */
const rewriting = (change) => (question) =>
  JSON.parse(JSON.stringify(question), (_, value) => (isObject(value) && change(value)) || value)

const ignoring = (key, where = () => true) => rewriting((object) => where(object) && { ...object, [key]: undefined })
const onNodes = (type, change) => rewriting((node) => node.type === type && { ...node, ...change(node) })
const inTemplates = (pattern, replacement) => (question) =>
  typeof question.template === 'string'
    ? { ...question, template: question.template.replace(pattern, replacement) }
    : question
const reordering = (order) =>
  rewriting(
    (document) => document.nodes?.[0]?.id && { start: document.nodes[0].id, ...document, nodes: order(document.nodes) },
  )

/** Drops a member of the `fail` answers to children, where no child could have used it itself. */
const losingFromChildren = (member, usedBy) => (question) => {
  const children = JSON.stringify([question.workflows, question.workflow?.nodes?.map?.((node) => node?.workflow)])
  if (!question.answers || children.includes(`"${usedBy}"`)) return question
  const lose = ignoring(member, (answer) => 'fail' in answer && answer.code !== 'TIMEOUT')
  const answers = Object.entries(question.answers).map(([node, list]) => [node, node.includes('/') ? lose(list) : list])
  return { ...question, answers: Object.fromEntries(answers) }
}

export const REWRITES = {
  'lets a loop make one pass too many': onNodes('loop', ({ max_steps = 10 }) => ({ max_steps: max_steps + 1 })),
  'lets a loop make one pass too few': onNodes('loop', ({ max_steps = 10 }) => ({
    max_steps: Math.max(max_steps - 1, 1),
  })),
  'fails a loop although `exhausted` is wired': ignoring('exhausted'),
  'commits writes in the order of ids': reordering((nodes) => nodes.toSorted((a, b) => (a.id < b.id ? -1 : 1))),
  'commits writes last node first': reordering((nodes) => nodes.toReversed()),
  'ignores `reset`': ignoring('reset'),
  'ignores defaults': ignoring('default', (field) => 'reducer' in field),
  'allows one step too many': rewriting(
    ({ limits, ...rest }) => limits?.max_steps && { ...rest, limits: { ...limits, max_steps: limits.max_steps + 1 } },
  ),
  'falls through to the next listed node': rewriting(
    (document) =>
      Array.isArray(document.nodes) && {
        ...document,
        nodes: document.nodes.map((node, index) =>
          node?.type === 'set_state' ? { next: document.nodes[index + 1]?.id, ...node } : node,
        ),
      },
  ),
  'takes only the first of parallel branches': rewriting(
    (node) => Array.isArray(node.next) && { ...node, next: node.next.slice(0, 1) },
  ),
  'does not count the first attempt': rewriting(
    (retry) => retry.attempts && { ...retry, attempts: retry.attempts + 1 },
  ),
  'retries a final failure': ignoring('retry', (answer) => 'fail' in answer),
  "ignores an answer's code": ignoring('code', (answer) => 'fail' in answer),
  "loses a child's own code": losingFromChildren('code', 'on_error'),
  "loses a child's `retry: false`": losingFromChildren('retry', 'retry'),
  'upper-cases an `http` method': onNodes('http', ({ method }) => ({
    method: method?.includes('{{') ? method : method?.toUpperCase(),
  })),
  'leaves a run failed that it should reopen': rewriting((action) => action.do === 'reopen' && { do: 'save' }),
  'ignores what a migration renames': ignoring('changes'),
  'waits as long before each attempt': rewriting((retry) => retry.factor && { ...retry, factor: 1 }),
  'passes no `timeout` on': ignoring('timeout'),
  'never caches': ignoring('cache_ttl'),
  'ignores `concurrency`': ignoring('concurrency'),
  'maps one item at a time': onNodes('map', () => ({ concurrency: 1 })),
  'lets the last case of a switch win': onNodes('switch', ({ cases }) => ({ cases: cases?.toReversed() })),
  "takes a person's answer unchecked": ignoring('schema', ({ type }) => type === 'human'),
  'does not encode a URL': onNodes('http', ({ url }) => ({ url: url?.replaceAll('}}', ' | raw}}') })),
  'ignores `strict`': ignoring('strict'),
  'is always strict': rewriting((rule) => rule.operator === 'equals' && { ...rule, strict: true }),
  'takes `gt` for `gte`': rewriting((rule) => rule.operator === 'gt' && { ...rule, operator: 'gte' }),
  'appends a list as one item': rewriting(
    (given) => given.reducer === 'append' && Array.isArray(given.write) && { ...given, write: [given.write] },
  ),
  'clears a reduced field on a null write': rewriting(
    (given) => given.write === null && { ...given, reducer: 'replace' },
  ),
  'ignores budgets': ignoring('budgets'),
  'counts UTF-16 units': (question) =>
    /length/.test(question.template)
      ? JSON.parse(JSON.stringify(question).replace(/[\u{10000}-\u{10ffff}]/gu, 'xx'))
      : question,
  'has no negative indexes': inTemplates(/\.-\d+/g, '.nothing'),
  'has no escape': inTemplates(/\\\{\{/g, '\\ {{'),
  'resolves a lone reference to text': inTemplates(/^(\{\{[\w.]+)\}\}$/, '$1 | join("")}}'),
  'renders what it has put in': (question) =>
    question.op === 'render' ? { ...question, template: answerCase(question).value ?? question.template } : question,
}

export const mistaken = (name) => (question) => answerCase(JSON.parse(JSON.stringify(REWRITES[name](question))))
