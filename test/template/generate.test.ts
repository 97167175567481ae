import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { compileTemplate, orThrow, render } from '../../src/api/index.js'

const name = fc.constantFrom('a', 'b', 'length', 'constructor', '__proto__', 'rag_context')
const path = fc
  .tuple(name, fc.array(fc.oneof(name, fc.constantFrom('0', '-1', '01')), { maxLength: 5 }))
  .map(([first, rest]) => ['state', first, ...rest].join('.'))
const text = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 30 }),
  fc.constantFrom('"', "'", '`', '${a}', '\\', '\n', '\u2028', '*/', '"; throw 1; "', '\ud800'),
)
const filter = fc.oneof(
  fc.constantFrom('upper', 'json', 'length', 'first', 'truncate(3)'),
  text.map((argument) => `default(${JSON.stringify(argument)})`),
)
const reference = fc
  .tuple(path, fc.array(filter, { maxLength: 3 }))
  .map(([where, filters]) => `{{${[where, ...filters].join(' | ')}}}`)
const source = fc.array(fc.oneof(text, reference)).map((parts) => parts.join(''))
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(name, tie('value')),
  ),
}))
const options = fc.record(
  { dialect: fc.constantFrom('native', 'neuron', 'superstep'), budgets: fc.constant({ state: 5, rag: 6 }) },
  { requiredKeys: [] },
)

test('generated code renders what the default path renders', () => {
  fc.assert(
    fc.property(source, fc.dictionary(name, value), options, (written, fields, style) => {
      const [plain, generated] = [false, true].map((codegen) => {
        const template = compileTemplate(written, { ...style, codegen })
        return template._tag === 'Left' ? template : render(template.right, { ...fields, state: fields })
      })
      expect(generated).toEqual(plain)
    }),
    { numRuns: 1000 },
  )
})

test('code is generated only on request', () => {
  const generating = vi.spyOn(globalThis, 'Function')
  orThrow(compileTemplate('{{a}}'))
  expect(generating).not.toHaveBeenCalled()
  orThrow(compileTemplate('{{a}}', { codegen: true }))
  expect(generating).toHaveBeenCalledOnce()
  generating.mockRestore()
})

test('where eval is forbidden, it falls back', () => {
  const code = `import { compileTemplate, render } from 'stepfold'; console.log(render(compileTemplate('{{a}}!', { codegen: true }).right, { a: 1 }).right)`
  expect(
    execFileSync(process.execPath, ['--disallow-code-generation-from-strings', '--input-type=module', '-e', code], {
      encoding: 'utf8',
    }),
  ).toBe('1!\n')
})
