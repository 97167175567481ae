// Short ways to verify a workflow in tests. Every counterexample is replayed.
import { expect } from 'vitest'
import { load, orThrow, simulate } from '../../src/api/index.js'
import { verify } from '../../src/verify/index.js'
import { doc, saved } from '../workflows.js'

export { end, rule, when } from '../explore/explored.js'

export async function verifyDocument(document, options?) {
  const program = orThrow(load(document, options))
  const { invariants } = await verify(program, { timeout: 600 })
  for (const { id, input, answers } of invariants.filter(({ verdict }) => verdict === 'broken'))
    expect(simulate(program, saved(input), saved(answers)).fault).toMatchObject({
      code: 'INVARIANT_BROKEN',
      message: expect.stringContaining(id),
    })
  return invariants
}

/** The result for a workflow with this one invariant. */
export const verified = async (invariant, nodes, more?, options?) =>
  (await verifyDocument(doc(nodes, { ...more, invariants: [{ id: 'the-rule', ...invariant }] }), options))[0]

export const verdictOf = async (...args) => {
  const { verdict, reason } = await verified(...args)
  return reason ?? verdict
}

export const tool = (id, more = {}) => ({ id, type: 'tool', name: id, output_key: id, ...more })
