// Templates are generated as syntax and then printed, so that a law knows what one means without parsing it.
import fc from 'fast-check'
import type { Argument } from '../../template/syntax.js'
import { field, key, number, scalar, text } from './values.js'

export interface Call {
  readonly name: string
  readonly args: readonly Argument[]
}

export interface Expression {
  readonly path: readonly string[]
  readonly filters: readonly Call[]
  /** Whether it is written with `state.` before it. */
  readonly prefixed: boolean
  /** What stands wherever blanks may. */
  readonly blank: string
}

/** A literal text or a reference. */
export type Piece = string | Expression

const calling = (name: string, ...args: fc.Arbitrary<Argument>[]): fc.Arbitrary<Call> =>
  fc.tuple(...args).map((given) => ({ name, args: given }))

const position = fc.integer({ min: -4, max: 6 })
const innerPath = fc.array(key, { minLength: 1, maxLength: 2 }).map((steps) => steps.join('.'))

export const filterCall: fc.Arbitrary<Call> = fc.oneof(
  ...['raw', 'upper', 'lower', 'trim', 'json', 'length', 'first', 'last', 'url'].map((name) => calling(name)),
  calling('default', scalar),
  calling('join', fc.oneof(text, fc.constant('}}|,)'))),
  calling('truncate', position),
  calling('slice', position),
  calling('slice', position, position),
  calling('pluck', innerPath),
  calling('where', innerPath),
  calling('where', innerPath, scalar),
  calling('plus', number),
)

export const expression: fc.Arbitrary<Expression> = fc.record({
  path: fc
    .tuple(field, fc.oneof(fc.constant([]), fc.array(key, { maxLength: 1 }), fc.array(key, { maxLength: 4 })))
    .map(([first, steps]) => [first, ...steps]),
  filters: fc.array(filterCall, { maxLength: 2 }),
  prefixed: fc.boolean(),
  blank: fc.constantFrom('', '', ' ', '\n\t'),
})

/** The inside of a reference, which is also a path setting. */
export function printExpression({ path, filters, prefixed, blank }: Expression): string {
  const prefix = prefixed || (path[0] === 'state' && path.length > 1) ? 'state.' : ''
  const calls = filters.map(({ name, args }) =>
    args.length === 0 ? name : `${name}(${blank}${args.map((arg) => JSON.stringify(arg)).join(`,${blank}`)})`,
  )
  return [prefix + path.join('.'), ...calls].join(`${blank}|${blank}`)
}

/** Literals never touch, and none ends in a backslash or a brace, which would change the reference after it. */
export const pieces: fc.Arbitrary<readonly Piece[]> = fc
  .array(fc.tuple(fc.oneof(fc.constant(''), text), fc.option(expression, { freq: 6 })), { maxLength: 3 })
  .map((pairs) => {
    const found: Piece[] = []
    let literal = ''
    for (const [more, reference] of pairs) {
      literal += more
      if (!reference) continue
      found.push(literal.replace(/[\\{]+$/, ''), reference)
      literal = ''
    }
    return [...found, literal].filter((piece) => piece !== '')
  })

export const printTemplate = (parts: readonly Piece[]): string =>
  parts
    .map((piece) =>
      typeof piece === 'string'
        ? piece.replaceAll('{{', '\\{{')
        : `{{${piece.blank}${printExpression(piece)}${piece.blank}}}`,
    )
    .join('')

/** A template that is valid. */
export const template: fc.Arbitrary<string> = pieces.map(printTemplate)

const SCRAPS = [
  '{{',
  '}}',
  '{',
  '}',
  '\\',
  'a',
  'state.',
  '.',
  '|',
  ' ',
  '(',
  ')',
  '"',
  ',',
  '1',
  '-',
  'default',
  'trim',
  '😀',
]

/** Scraps of template syntax in any order. Few of these are valid. */
export const scraps: fc.Arbitrary<string> = fc.string({ unit: fc.constantFrom(...SCRAPS), maxLength: 14, size: 'max' })
