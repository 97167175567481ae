import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import ts from 'typescript'
import { expect, test } from 'vitest'
import { check, listOf, load, objectOf, orThrow, simulate, start, workflow } from '../../src/api/index.js'

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url))

const documented = [...readFileSync(pathOf('../../docs/builder.md'), 'utf8').matchAll(/```ts\n(.*?)```/gs)]
  .map(([, code]) => code)
  .join('')

test('the compiler refuses each mistake of types.ts and nothing else, and takes the documented example', () => {
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ESNext,
    types: [],
  }
  const paths = ['types.ts', 'first-release-types.ts', 'documented.ts'].map(pathOf)
  const example = `import { listOf, load, orThrow, simulate, workflow } from '../../src/api/index.js'
    interface Message { role: string; content: string }
    ${documented}`
  const host = ts.createCompilerHost(options)
  host.readFile = (path) => (path.endsWith('/documented.ts') ? example : ts.sys.readFile(path))
  const program = ts.createProgram(paths, options, host)
  const errors = paths.flatMap((path) => ts.getPreEmitDiagnostics(program, program.getSourceFile(path)))
  expect(ts.formatDiagnostics(errors, host)).toBe('')
})

test('the documented example runs', () => {
  const names = { listOf, load, orThrow, simulate, workflow }
  const run = new Function(
    ...Object.keys(names),
    `${ts.transpile(documented, { target: ts.ScriptTarget.ESNext })}; return state`,
  )
  expect(run(...Object.values(names))).toEqual({ messages: [{ role: 'user', content: 'Hi' }], decision_size: 'brief' })
})

const sizing = (more = {}) =>
  workflow({ messages: listOf('append'), other: objectOf() }).route('size', {
    reads: ['messages'],
    choices: ['brief', 'detailed'],
    predicate: ({ messages }) => (messages.at(-1).content.length < 10 ? 'brief' : 'detailed'),
    next: { brief: [], detailed: [] },
    ...more,
  })

test('a route writes its label to decision_<id>, and changes nothing else', () => {
  const built = sizing({ cache_ttl: 60, retry: true }).build()
  const program = orThrow(load(built.document, built))
  for (const [content, label] of [
    ['Hi', 'brief'],
    ['Tell me all about it', 'detailed'],
  ]) {
    const input = { messages: [{ content }], other: { a: 1 } }
    expect(simulate(program, input).state).toEqual({ ...input, decision_size: label })
  }
})

test('the document is plain JSON, which names its predicates', () => {
  const { document, predicates } = sizing().build()
  expect(JSON.parse(JSON.stringify(document))).toEqual({
    stepfold: 1,
    state: { messages: { type: 'list', reducer: 'append', default: [] }, other: { type: 'object' } },
    nodes: [
      {
        id: 'size',
        type: 'route',
        reads: ['messages'],
        choices: ['brief', 'detailed'],
        predicate: 'size',
        next: { brief: [], detailed: [] },
      },
    ],
  })
  expect(Object.keys(predicates)).toEqual(['size'])
})

test.each([{ choices: [], next: {} }, { predicate: undefined }])('%j is refused', (mistake) => {
  const built = sizing(mistake).build()
  expect(check(built.document, built).map(({ code }) => code)).toEqual(['NODE_INVALID'])
})

test('children keep their own predicates, though their nodes have the same ids', () => {
  const choosing = (label) =>
    workflow({})
      .route('pick', { choices: ['a', 'b'], predicate: () => label, next: { a: [], b: [] } })
      .build()
  const middle = workflow({ inner: { type: 'any' } })
    .call('pick', { workflow: choosing('b'), output_key: 'inner' })
    .build()
  const built = workflow({ one: { type: 'any' }, two: { type: 'any' } })
    .call('first', { workflow: choosing('a'), output_key: 'one', next: 'second' })
    .call('second', { workflow: middle, output_key: 'two' })
    .build()
  expect(orThrow(start(orThrow(load(built.document, built)))).state).toEqual({
    one: { decision_pick: 'a' },
    two: { inner: { decision_pick: 'b' } },
  })
})

test('adding a node leaves the earlier builder as it was', () => {
  const base = workflow({}).join('a')
  base.join('b')
  expect(
    base
      .stop('c')
      .build()
      .document.nodes.map(({ id }) => id),
  ).toEqual(['a', 'c'])
})
