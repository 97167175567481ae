import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'

export const memoryStore = (lines = []) => ({
  lines,
  read: () => [...lines],
  append(added, from) {
    if (from !== lines.length) throw new Error('conflict')
    for (const line of added) lines.push(line)
  },
})

/** Gives paths in a folder that is removed after the test. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'stepfold-host-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return (name = '') => join(folder, name)
}

export const tool = (id, settings = {}) => ({ id, type: 'tool', name: id, output_key: id, ...settings })

export const mapOf = (child, settings = {}) => ({
  id: 'each',
  type: 'map',
  over: 'items',
  workflow: { nodes: [tool('work', { arguments: { n: '{{item}}' }, ...child })] },
  result: '{{work}}',
  ...settings,
})

export const upTo = (length) => Array.from({ length }, (_, index) => index)

export const never = () => new Promise(() => undefined)

/** A Superstep file that loads only if `functions` names "mine". */
export const callingMine = {
  name: 'Own function',
  state: [{ name: 'out', type: 'string' }],
  nodes: [
    { id: 'start', type: 'start', data: {} },
    { id: 'call', type: 'tool', data: { mode: 'function', function: 'mine', output_field: 'out' } },
    { id: 'end', type: 'end', data: {} },
  ],
  edges: [
    { id: 'in', source: 'start', target: 'call' },
    { id: 'out', source: 'call', target: 'end' },
  ],
}
