import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { afterAll, describe, expect, test, vi } from 'vitest'
import { withRuntime } from '../../src/cli/conformance/adapter.js'
import { readCases } from '../../src/cli/conformance/cases.js'
import { explain } from '../../src/cli/conformance/diff.js'
import { textReport } from '../../src/cli/conformance/report.js'
import { runCases, succeeded, tally } from '../../src/cli/conformance/results.js'

const command = (path) => `"${process.execPath}" "${fileURLToPath(new URL(path, import.meta.url))}"`
const UNRULY = command('unruly-adapter.js')
const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url))

const folder = mkdtempSync(join(tmpdir(), 'stepfold-kit-'))
afterAll(() => rmSync(folder, { recursive: true }))

function saved(name, content) {
  writeFileSync(join(folder, name), content)
  return join(folder, name)
}

const caseOf = (template, index = 0) => ({
  id: `c${index}`,
  op: 'render',
  dialect: 'native',
  template,
  state: {},
  expect: { value: template },
})
const linesOf = (...templates) =>
  templates.map((template, index) => `${JSON.stringify(caseOf(template, index))}\n`).join('')
const filed = (templates, topic = 'some') =>
  templates.map((template, index) => ({ case: caseOf(template, index), topic, file: 'f', line: index + 1 }))
const kinds = (results) => results.map(({ verdict }) => verdict.kind)
const stepfold = (...args) => spawnSync(process.execPath, [MAIN, ...args], { cwd: folder, encoding: 'utf8' })

describe('an adapter', () => {
  test('that crashes, prints junk or answers out of turn fails that case alone', async () => {
    const cases = filed(['a', 'crash', 'b\u2028😀', 'junk', 'c', 'chatter', 'd', 'astray', 'e', 'decline'])
    const results = await withRuntime({ adapter: UNRULY }, (runtime) => runCases(cases, runtime))
    expect(results.map(({ verdict }) => verdict.trouble ?? verdict.kind)).toEqual([
      'passed',
      expect.stringMatching(/status 7[^]*out of luck/),
      'passed',
      expect.stringContaining('<html>'),
      'passed',
      expect.stringContaining('working…'),
      'passed',
      expect.stringContaining('"another"'),
      'passed',
      'declined',
    ])
  })

  test('that hangs is killed and restarted', async () => {
    await withRuntime({ adapter: UNRULY, timeout: '2' }, async (runtime) => {
      const { value: pid } = await runtime({ id: 'a', template: 'pid' })
      await expect(runtime({ id: 'b', template: 'hang' })).rejects.toThrow('no answer in 2 s')
      expect((await runtime({ id: 'c', template: 'pid' })).value).not.toBe(pid)
      await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 5000)
    })
  })

  test('that is sent many cases at once answers each, up to the one that it crashes on', async () => {
    const ask = (runtime) => ['a', 'b', 'crash', 'c'].map((template) => runtime({ id: template, template }))
    const results = await withRuntime({ adapter: UNRULY }, (runtime) => Promise.allSettled(ask(runtime)))
    expect(results.map(({ value, reason }) => value?.value ?? reason.message)).toEqual([
      'a',
      'b',
      expect.stringContaining('status 7'),
      expect.stringContaining('an earlier case'),
    ])
  })

  test('that cannot be started is soon given up on', async () => {
    const results = await withRuntime({ adapter: 'exit 127' }, (runtime) => runCases(filed([...'abcd']), runtime))
    expect(kinds(results)).toEqual(['failed', 'failed', 'unasked', 'unasked'])
    expect(textReport(results)).toContain('4 cases: 0 passed, 2 failed, 2 not run.')
  })
})

describe('a runtime', () => {
  const picky = ({ template }) => (template === 'bad' ? Promise.reject(new Error('no')) : { value: template })

  test('that fails many cases in a row, but still works, is asked the rest', async () =>
    expect(tally(await runCases(filed([...Array(20).fill('bad'), 'a']), picky))).toMatchObject({
      failed: 20,
      passed: 1,
    }))

  test('that keeps hanging on one topic is asked the next', async () => {
    vi.useFakeTimers({ toFake: ['Date'] })
    const slow = (question) => (vi.setSystemTime(Date.now() + 10_000), picky(question))
    const results = await runCases([...filed(Array(9).fill('bad')), ...filed(['a'], 'other')], slow).finally(
      vi.useRealTimers,
    )
    expect(tally(results)).toEqual({ failed: 5, unasked: 4, passed: 1, declined: 0 })
  })

  test('that declines everything has not succeeded', async () =>
    expect(succeeded(tally(await runCases(filed(['a']), () => ({ unsupported: true }))))).toBe(false))
})

test('a difference is shown where it is', () =>
  expect(
    explain({
      differences: [
        { key: 'state', expected: { same: 1, a: { b: [1] }, gone: null }, actual: { same: 1, a: { b: [2] } } },
      ],
    }),
  ).toBe('state.a.b[0]\n  expected 1\n  found    2\nstate.gone\n  expected null\n  found    nothing'))

test.each([
  ['{"a":[]}', '{"a":{}}', 'state.a\n  expected []\n  found    {}'],
  ['{}', '{"constructor":1}', 'state.constructor\n  expected nothing\n  found    1'],
  ['{"__proto__":1}', '{}', 'state.__proto__\n  expected 1\n  found    nothing'],
])('the difference of %s from %s is shown', (expected, actual, shown) =>
  expect(explain({ differences: [{ key: 'state', expected: JSON.parse(expected), actual: JSON.parse(actual) }] })).toBe(
    shown,
  ),
)

describe('a case file', () => {
  const cases = [caseOf('é', 0), caseOf('b', 1)]
  const plain = linesOf('é', 'b')

  test.each([
    ['with a byte-order mark, CRLF and blank lines', 'a.jsonl', `\ufeff\r\n${plain.replaceAll('\n', '\r\n \r\n')}`],
    ['in UTF-16', 'a.jsonl', Buffer.from(`\ufeff${plain}`, 'utf16le')],
    ['as a list', 'a.json', JSON.stringify(cases, null, 2)],
    ['indented', 'a.jsonl', cases.map((one) => JSON.stringify(one, null, 2)).join('\n')],
    ['as YAML', 'a.yaml', cases.map((one) => `- ${JSON.stringify(one)}\n`).join('')],
  ])('is read %s', async (_, name, content) =>
    expect((await readCases([saved(name, content)])).map((one) => one.case)).toEqual(cases),
  )

  test.each([
    ['{"id": "x",}', /bad.jsonl:4:12: JSON allows no comma/],
    ['7', /bad.jsonl:4: A case must be an object/],
    [JSON.stringify(caseOf('a')), /bad.jsonl:4: The id "c0" is already used on line 1/],
    ['{"id": "x", "op": "rendr", "expect": {"value": 1}}', /bad.jsonl:4: .*Did you mean "render"/],
    ['{"id": "x", "op": "render", "expect": {"value": 1}}', /bad.jsonl:4: .*"template" is missing/],
    ['{"id": "x", "op": "render", "template": "", "expect": {}}', /bad.jsonl:4: .*could never fail/],
  ])('is refused at the line %s', (line, message) =>
    expect(readCases([saved('bad.jsonl', `${plain}\n${line}\n`)])).rejects.toThrow(message),
  )

  test('is found at any depth of a folder, and read once', async () => {
    mkdirSync(join(folder, 'suite/deep'), { recursive: true })
    saved('suite/notes.json', '{}')
    const file = saved('suite/deep/loops.jsonl', plain)
    expect(await readCases([join(folder, 'suite'), file])).toMatchObject([{ topic: 'loops', line: 1 }, { line: 2 }])
    await expect(readCases([saved('empty.jsonl', '\n')])).rejects.toThrow('no cases')
  })

  test('is read once in a folder that links back to itself', async () => {
    mkdirSync(join(folder, 'linked'))
    const file = saved('linked/loops.jsonl', plain)
    symlinkSync(join(folder, 'linked'), join(folder, 'linked/again'), 'junction')
    expect((await readCases([join(folder, 'linked')])).map((one) => one.file)).toEqual([file, file])
  })
})

describe('the command line', () => {
  test('runs the shipped suite from any folder, through the adapter protocol', () => {
    const { status, stdout } = stepfold(
      'test',
      '--adapter',
      `"${process.execPath}" "${MAIN}" adapter`,
      '--topic',
      'native/values',
      '--topic',
      'limits',
      '--dialect',
      'native',
    )
    expect(stdout).toMatch(/^native\/limits +\d+ passed\nnative\/values +\d+ passed\n\n(\d+) cases: \1 passed\.\n$/)
    expect(status).toBe(0)
  })

  test('reports a failure as JSON and as JUnit', () => {
    const file = saved('mixed.jsonl', linesOf('a', 'wrong', 'decline'))
    const { status, stdout } = stepfold('test', file, '--adapter', UNRULY, '--json', '--junit', 'out/junit.xml')
    expect(status).toBe(1)
    expect(JSON.parse(stdout)).toMatchObject({
      success: false,
      topics: [{ topic: 'native/mixed', passed: 1, failed: 1, declined: 1 }],
      cases: [
        { verdict: 'passed' },
        { line: 2, differences: [{ key: 'value', expected: 'wrong', actual: '<&\0>' }] },
        { verdict: 'declined' },
      ],
    })
    const junit = readFileSync(join(folder, 'out/junit.xml'), 'utf8')
    expect(junit).toContain('tests="3" failures="1" errors="0" skipped="1"')
    expect(junit).toContain('&#60;&#38;\\u0000&#62;')
  })

  test('saves what fuzzing finds as a case file', async () => {
    const { status, stdout } = stepfold(
      'fuzz',
      '--adapter',
      UNRULY,
      '--seed',
      '1',
      '--op',
      'render',
      '--cases',
      'found.jsonl',
    )
    const [found] = await readCases([join(folder, 'found.jsonl')])
    expect([status, found.case.state]).toEqual([1, {}])
    expect(stdout).toContain(`"id":"${found.case.id}"`)
  })
})
