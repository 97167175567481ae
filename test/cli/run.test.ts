import { describe, expect, test } from 'vitest'
import { asksForHelp, defineCommand, readArguments } from '../../src/cli/command.js'
import { escapeControls, sayJson } from '../../src/cli/output/terminal.js'
import { doc, human } from '../workflows.js'
import { stepfold } from './stepfold.js'

const files = {
  'w.yaml': 'stepfold: 1\nnodes:\n  - {id: c, type: call, workflow: child, input: {q: "{{input}} {{n}}"}}\n',
  'child.json': doc([human('h', { prompt: '{{q}}' })]),
  'input.yml': 'n: 1',
}
const running = (more, extra = {}) =>
  stepfold(['run', 'w.yaml', '--with', 'child=child.json', '--input', '@input.yml', ...more], { ...files, ...extra })

test('check takes YAML from a pipe', () =>
  expect(stepfold(['check', '-'], {}, 'stepfold: 1\nnodes:\n  - {id: a, type: stop}\n').stdout).toContain('-: valid'))

describe('run', () => {
  test('a waiting run says what it waits for and how to answer, and its text stays text', () => {
    const { status, stdout } = running(['--message', '-\x1b[2J\x9b'])
    expect(status).toBe(3)
    expect(stdout).toContain('c/h (human): "-\\u001b[2J\\u009b 1"')
    expect(stdout).toContain('{"c/h":[{"ok":"…"}]}')
  })

  test('--json prints one value and nothing else', () => {
    const { status, stdout } = running(['--message', 'hi', '--json', '--answers', 'a.json'], {
      'a.json': { 'c/h': [{ ok: 'yes' }] },
    })
    expect([status, JSON.parse(stdout)]).toEqual([
      0,
      {
        status: 'done',
        state: { n: 1, input: 'hi', child_output: { q: 'hi 1', h: 'yes' } },
        visits: { 'c/h': 1, c: 1 },
        requests: { 'c/h': ['hi 1'] },
        pending: [],
      },
    ])
  })

  test('a failed run exits with 1, and names the node', () => {
    expect(running(['--answers', 'a.json'], { 'a.json': { 'c/h': [{ fail: 'gone' }] } })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('EFFECT_FAILED at c/h: gone'),
    })
  })

  test("a finding names the child's file and line, and marks the place", () => {
    const { status, stderr } = running([], { 'child.json': doc([human('h', { prompt: '"{{q}}" {{q | uper}}' })]) })
    expect(status).toBe(1)
    expect(stderr).toContain(
      'child.json:7:31: error TEMPLATE_REF_INVALID: Unknown filter "uper". Did you mean "upper"?',
    )
    expect(stderr).toContain(`  7 |    "prompt": "\\"{{q}}\\" {{q | uper}}",\n    | ${' '.repeat(30)}^^^^\n`)
  })

  test('a malformed answers file exits with 2, and names the line', () => {
    const { status, stdout } = running(['--json', '--answers', 'a.json'], { 'a.json': { other: [], 'c/h': ['yes'] } })
    expect([status, JSON.parse(stdout)]).toEqual([
      2,
      { error: 'ANSWER_INVALID', message: expect.stringMatching(/^a.json:3: Answer 1 of "c\/h" must be/) },
    ])
  })

  test('an input 100,000 deep is refused with its code', () => {
    const { status, stdout } = stepfold(['run', 'child.json', '--json', '--input', '@deep.json'], {
      ...files,
      'deep.json': `{"x":${'['.repeat(100_000)}${']'.repeat(100_000)}}`,
    })
    expect([status, JSON.parse(stdout).error]).toEqual([1, 'LIMIT_EXCEEDED'])
  })

  test('a file of no dialect is told what was expected', () => {
    const { status, stderr } = stepfold(['run', 'p.json'], { 'p.json': { name: 'a package' } })
    expect(status).toBe(1)
    expect(stderr).toMatch(/found an object with "name"\. Expected .*"stepfold": 1/)
  })
})

test('render gives a pipe the exact text', () => {
  expect(stepfold(['render', '{{input | upper}}\r{{n}}', '--message', 'é', '--input', '{"n": [1]}'])).toMatchObject({
    status: 0,
    stdout: 'É\r[1]\n',
  })
})

test('a missing file exits with 2, without a stack trace', () => {
  expect(stepfold(['run', 'none.json'])).toMatchObject({
    status: 2,
    stderr: 'stepfold: FILE_UNREADABLE: Cannot read none.json: there is no such file.\n',
  })
})

test.each([
  [['f', '--mesage', 'x'], 'Did you mean "--message"?'],
  [['f', '--message'], 'needs a value'],
  [['f', '--message', '--json'], 'needs a value'],
  [['f', '--json=1'], 'takes no value'],
  [['f', '--message', 'a', '--message', 'b'], 'twice'],
  [['f', '--message', 'two', 'words'], 'Put quotes'],
  [[], 'FILE is missing'],
])('the arguments %j are refused', (args, message) => {
  const command = defineCommand({
    operands: 'FILE',
    flags: { message: { value: 'TEXT', help: '' }, json: { help: '' } },
    run: async () => 0,
  })
  expect(() => readArguments(command, args)).toThrow(message)
})

test('JSON keeps its meaning when it is made inert', () => {
  const text = '\x7f\x9b\u202e\n'
  expect(escapeControls(JSON.stringify(text))).toBe('"\\u007f\\u009b\\u202e\\n"')
})

describe('a text that starts with a dash', () => {
  const command = defineCommand({ operands: 'TEMPLATE', flags: { message: { value: 'TEXT' }, json: {} } })

  test.each(['- {{a}}', '-5', '--- a-b', '-{{a}}', '-'])('%s is an operand or a value', (text) => {
    expect(readArguments(command, [text, '--message', text, '--json'])).toEqual({
      operands: [text],
      given: { message: text, json: true },
    })
  })

  test.each([
    [['f', '--json', '-h'], true],
    [['f', '--message', '-h'], false],
    [['--', '--help'], false],
  ])('%j asks for the help: %s', (args, asks) => expect(asksForHelp(command, args)).toBe(asks))
})

test('a result too long to print is refused before any of it is made', () => {
  expect(() => sayJson(Array(600).fill('x'.repeat(2 ** 20)))).toThrow(/would print as 629147401 characters/)
})

test.each([
  [['bench', 'w.yaml'], '--file w.yaml'],
  [['bench', '{{a}}', '--chart', 'w.yaml'], 'left alone'],
  [['test', 'c.jsonl', '--junit', 'w.yaml'], 'left alone'],
  [['explore', 'w.yaml', '--cases', 'c.yaml'], '.jsonl'],
])(
  'a file in the wrong place is refused: %j',
  (args, said) => {
    const one = '{"id":"a","op":"render","dialect":"native","template":"a","state":{},"expect":{"value":"a"}}'
    const { status, stderr } = stepfold(args, {
      'w.yaml': '{stepfold: 1, nodes: [{id: a, type: stop}]}',
      'c.jsonl': one,
    })
    expect([status, stderr]).toEqual([2, expect.stringContaining(said)])
  },
  60_000,
)
