import { expect, test } from 'vitest'
import { suggestAt } from '../../src/playground/editor/suggestions.js'
import { findProblems, createScope } from '../../src/playground/editor/scope.js'

const fields = ['lead', 'a-b', 'no way', { name: 'answer', local: true }, { name: '__steps', hidden: true }]
const state = { lead: { name: 'Ada', 'not a name': 1 } }
const offered = (before, options) =>
  suggestAt(before, createScope({ fields, state, ...options }))?.offers.map(({ insert }) => insert)

test.each([
  ['native', ['state.lead', 'state.a-b', 'answer']],
  ['superstep', ['state.lead', 'state.answer']],
  ['neuron', ['lead', 'answer']],
  ['neuron-flat', ['lead', 'answer']],
])('braces offer the fields that %s can name, as it names them', (dialect, expected) => {
  expect(offered('Hi {{', { dialect })).toEqual(expected)
})

test('an offer replaces the prefix that was typed', () => {
  expect(suggestAt('Hi {{ state.le', createScope({ fields }))).toMatchObject({ from: 6, word: 12 })
})

test("a dot offers the value's members", () => expect(offered('{{state.lead.')).toEqual(['name']))

test("a bar offers the dialect's filters, and the user's own", () => {
  expect(offered('{{lead | trim |')).toEqual(
    expect.arrayContaining(['upper', 'default("")', 'truncate()', 'pluck("")']),
  )
  expect(offered('{{state.lead | ', { dialect: 'superstep' })).toHaveLength(10)
  expect(offered('{{lead | ', { filters: { shout: (value) => value } })).toContain('shout')
})

test.each(['a | b', '{{lead}} |', '{{lead}} x', '\\{{', '{{lead | default("|', '{{"a": '])(
  '%j offers nothing',
  (before) => {
    expect(offered(before)).toBeUndefined()
  },
)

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
