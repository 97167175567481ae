// Generators that only the laws of templates and rules range over.
import fc from 'fast-check'
import { printTemplate, scraps, template } from '../../src/conformance/generators/templates.js'
import { scalar, value } from '../../src/conformance/generators/values.js'

export { application } from '../../src/conformance/generators/templates.js'

/** A valid template with a few characters lost, and scraps of syntax put in their place. */
export const damagedTemplate = fc
  .tuple(template, fc.nat(), fc.nat(2), scraps, fc.boolean())
  .map(([valid, place, lost, more, inEach]) => {
    const at = place % (valid.length + 1)
    const text = valid.slice(0, at) + more.slice(0, 2) + valid.slice(at + lost)
    const filters = [{ name: 'each', args: [text] }]
    return inEach ? printTemplate([{ path: ['c'], filters, prefixed: false, blank: '' }]) : text
  })

/** Records `{k, n}`, in which `n` is the position, and `k` is often shared and sometimes missing. */
export const records = fc
  .array(fc.option(fc.oneof(fc.constantFrom(1, 2, '1', 'a', '😀', '\uff5e'), scalar, value), { nil: undefined }), {
    maxLength: 10,
    size: 'max',
  })
  .map((keys) => keys.map((k, n) => (k === undefined ? { n } : { k, n })))

const unit = fc.constantFrom('a', 'a', 'a', '.', '😀')

/** A text, and a separator that is often in it. */
export const separated = fc.tuple(fc.string({ unit, maxLength: 10, size: 'max' }), fc.string({ unit, maxLength: 2 }))

const joined = (...choices) =>
  fc.tuple(...choices.map((some) => fc.constantFrom(...some))).map((parts) => parts.join(''))
const decimal = joined(
  ['', '-'],
  ['0', '07', '7', '9007199254740992', '9007199254740993'],
  ['', '.0', '.1', '.10000000000000000001'],
)
const date = joined(
  ['2024-02-29', '2024-03-01'],
  ['T00:30', ' 23:30'],
  ['', ':00', ':00.0000001', ':59.99999999999999999'],
  ['', 'Z', '+01:00', '-01'],
)
const three = (one) => fc.tuple(one, one, one)

/** Three numbers or decimal texts, or three dates, so close together that rounding would confuse them. */
export const comparable = fc.oneof(three(fc.oneof(decimal, decimal.map(Number))), three(date))
