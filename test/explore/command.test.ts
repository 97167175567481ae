import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, it, vi } from 'vitest'
import command from '../../src/cli/commands/explore.js'
import { answerCase, differences } from '../../src/conformance/index.js'
import { stepfold } from '../cli/stepfold.js'
import { doc, llm } from '../workflows.js'
import { gates, rule } from './explored.js'

const folder = mkdtempSync(join(tmpdir(), 'stepfold-'))
afterAll(() => rmSync(folder, { recursive: true }))

function file(name, content?) {
  const path = join(folder, name)
  if (content !== undefined) writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content))
  return path
}

async function run(path, flags = {}) {
  let output = ''
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, 'write').mockImplementation((text) => Boolean((output += text))),
  )
  try {
    return { status: await command.run([path], flags), output }
  } finally {
    for (const spy of spies) spy.mockRestore()
  }
}

const dead = doc([llm('m', { next: 'gate0' }), ...gates([rule('input', 'equals', 'a'), rule('input', 'equals', 'b')])])
const casesIn = (path) => readFileSync(path, 'utf8').trimEnd().split('\n').map(JSON.parse)

describe('stepfold explore', () => {
  it('prints one JSON value', () => {
    const { status, stdout } = stepfold(['explore', 'w.json', '--json'], { 'w.json': dead })
    expect(status).toBe(0)
    expect(JSON.parse(stdout)).toMatchObject({ unreached: ['goal'], faults: ['EFFECT_FAILED'], complete: true })
  })

  it('says what it found, and whether that is all', async () => {
    const path = file('w.json', dead)
    const { output } = await run(path, { message: 'c' })
    expect(output).toContain('Route 1: done\n  path: m → gate0 (false)\n  input: {"input":"c"}')
    expect(output).toContain('Unreached nodes: gate1, goal\nUntaken edges: gate0 (true)\nFaults: EFFECT_FAILED')
    expect(output).toContain('The search is complete')
    expect((await run(path, { budget: '1' })).output).toContain('not complete.\n  It hit its bound.')
  })

  it('refuses a bad bound, input or workflow', async () => {
    await expect(run(file('w.json', dead), { budget: '1e3' })).rejects.toMatchObject({ code: 'USAGE' })
    const refused = await run(file('w.json'), { input: '{"__x": 1}' })
    expect(refused).toMatchObject({ status: 1, output: expect.stringContaining('FIELD_UNKNOWN') })
    const broken = await run(file('broken.json', doc([llm('m', { next: 'nowhere' })])), { cases: file('none.jsonl') })
    expect(broken).toMatchObject({ status: 1, output: expect.stringContaining('EDGE_INVALID') })
    expect(existsSync(file('none.jsonl'))).toBe(false)
  })
})

describe('--cases', () => {
  it('saves cases that pass, children included', async () => {
    const parent = doc([{ id: 'c', type: 'call', workflow: 'child', input: { input: '{{input}}' } }])
    await run(file('parent.json', parent), { with: [`child=${file('w.json', dead)}`], cases: file('a.jsonl') })
    const cases = casesIn(file('a.jsonl'))
    expect(cases.map(({ expect }) => expect.status)).toEqual(['done', 'done', 'failed'])
    for (const { expect: expected, ...given } of cases) expect(differences(expected, answerCase(given))).toEqual([])
  })

  it('replaces its own cases and keeps all others', async () => {
    const mine = { id: 'mine', op: 'render', template: 'a', expect: { value: 'a' } }
    const cases = file('b.jsonl', `\uFEFF${JSON.stringify(mine)}\r\n\r\n`)
    await run(file('w.json', dead), { cases })
    await run(file('w.json', doc([llm('m')])), { cases })
    expect(casesIn(cases).map(({ id }) => id)).toEqual(['mine', 'explored/w/1', 'explored/w/2'])
  })

  it.each([JSON.stringify(dead), 'my notes\n'])('leaves alone a file that is not a case file', async (content) => {
    const cases = file('c.jsonl', content)
    await expect(run(file('w.json', dead), { cases })).rejects.toMatchObject({ code: 'FILE_INVALID' })
    expect(readFileSync(cases, 'utf8')).toBe(content)
  })
})
